#include "formats/input_writer.hpp"
#include "formats/own_layout.hpp"
#include "support/data.hpp"
#include "support/matrix.hpp"

namespace quarkloom::support {
formats::PerambulatorData as_stored(Perambulator const& tau, Shape const& shape) {
  Matrix const change = from_dirac_pauli(shape.basis);
  int const block = shape.vectors * shape.vectors;
  formats::PerambulatorData content{{shape.nt, shape.vectors, shape.boundary}, shape.basis};
  for (int t0 = 0; t0 < shape.nt; ++t0) {
    Values& rows = content.sources[t0];
    for (int dt = 0; dt < shape.nt; ++dt) {
      Values const& line = tau[(t0 + dt) % shape.nt][t0];
      rows.insert(rows.end(), line.begin(), line.end());
    }
    transform_index(change, rows, 4 * block);
    transform_index(conjugate(change), rows, block);
  }
  return content;
}

namespace {
formats::InsertedData file_content(Data const& data, std::array<int, 2> quarks) {
  auto const& shape = data.shape;
  Matrix const change = from_dirac_pauli(shape.basis);
  int const block = shape.vectors * shape.vectors;
  formats::InsertedData content{{shape.nt, shape.vectors, shape.boundary}, shape.basis};
  for (auto [line, values] : data.inserted) {
    if (line.quarks != quarks) continue;
    transform_index(change, values, 4 * block);
    transform_index(conjugate(change), values, block);
    // Rows may come in any order.
    auto& rows = content.lines[formats::inserted_path(line.bilinear, line.to, line.from)];
    rows.times.insert(rows.times.begin(), line.time);
    rows.values.insert(rows.values.begin(), values.begin(), values.end());
  }
  return content;
}
}  // namespace

void write_inputs(deck::Deck const& deck, Data const& data, Config const& config) {
  for (auto const& quark : deck.quarks) {
    formats::write_perambulators(quark.perambulators.at(config),
                                 as_stored(data.quarks.at(quark.name), data.shape));
  }
  for (auto const& lines : deck.inserted)
    formats::write_inserted(lines.perambulators.at(config), file_content(data, lines.quarks));
  formats::ElementalData content{data.shape.nt, data.shape.vectors};
  content.declares_derivatives = data.shape.declares_derivatives;
  for (auto const& [elemental, slices] : data.elementals) {
    Values& rows = content.elementals[elemental];
    for (auto const& slice : slices) rows.insert(rows.end(), slice.begin(), slice.end());
  }
  formats::write_elementals(deck.elementals.at(config), content);
}
}  // namespace quarkloom::support
