#include "campaign/extension.hpp"

#include <algorithm>
#include <numeric>

#include "campaign/input_record.hpp"
#include "campaign/pair_values.hpp"

namespace quarkloom::campaign {
namespace {
using Names = std::vector<std::string>;

Names names_of(deck::Deck const& deck, std::vector<int> const& operators) {
  Names names(operators.size());
  std::ranges::transform(operators, names.begin(),
                         [&](int index) { return deck.operators[index].name; });
  return names;
}

/// Where each of `names` stands in `others`, or -1.
std::vector<std::ptrdiff_t> positions_in(Names const& others, Names const& names) {
  std::map<std::string_view, std::ptrdiff_t> known;
  for (auto const& name : others) known.emplace(name, known.size());
  std::vector<std::ptrdiff_t> positions;
  for (auto const& name : names) positions.push_back(known.contains(name) ? known[name] : -1);
  return positions;
}

std::optional<deck::Correlator> cut_to(results::CorrelatorRecord const& record,
                                       deck::Correlator correlator, deck::Deck const& deck) {
  auto const sinks = names_of(deck, correlator.sinks);
  auto const sources = names_of(deck, correlator.sources);
  if (!holds_in_order(sinks, record.sinks) || !holds_in_order(sources, record.sources) ||
      (record.by_diagram && !correlator.by_diagram))
    return {};
  auto const cut = [](std::vector<int>& operators, std::vector<std::ptrdiff_t> const& positions) {
    for (std::size_t k = 0; k < positions.size(); ++k) operators[k] = operators[positions[k]];
    operators.resize(positions.size());
  };
  auto const rows = positions_in(sinks, record.sinks);
  auto const columns = positions_in(sources, record.sources);
  cut(correlator.sinks, rows);
  cut(correlator.sources, columns);
  for (auto& partner : correlator.partners) {
    cut(partner.sinks, rows);
    cut(partner.sources, columns);
  }
  correlator.by_diagram = record.by_diagram;
  return correlator;
}
}  // namespace

study::Times times_of(results::Output const& output, deck::Deck const& deck) {
  if (deck.point_to_all) return {{0}, {}, output.separations};
  auto const& all = output.source_times;
  auto const first_backward = all.end() - output.backward_sources;
  return {{all.begin(), first_backward}, {first_backward, all.end()}, output.separations};
}

study::Study const& earlier_part(study::Study const& study, results::Output const& output,
                                 std::filesystem::path const& path) {
  auto const& deck = study.deck();
  if (!holds_in_order(deck.separations.values, output.separations))
    throw Conflict(path, "the separations");
  std::vector<deck::Correlator> kept;
  for (auto const& record : output.correlators) {
    auto const found = std::ranges::find(deck.correlators, record.name, &deck::Correlator::name);
    auto cut = found != deck.correlators.end() ? cut_to(record, *found, deck) : std::nullopt;
    if (!cut) throw Conflict(path, "the correlator " + record.name);
    kept.push_back(std::move(*cut));
  }
  return study.part(std::move(kept), output.separations);
}

EarlierValues::EarlierValues(study::Study const& study, results::Output const& output)
    : study_(&study),
      output_(&output),
      times_(times_of(output, study.deck())),
      origins_(study.quantities().sums.size()) {
  auto const& deck = study.deck();
  auto const& quantities = study.quantities();
  for (std::size_t k = 0; k < deck.correlators.size(); ++k) {
    auto const& correlator = deck.correlators[k];
    for (auto const& record : output.correlators) {
      // Without an average, two operators mean the same in any correlator.
      if (record.name != correlator.name && (record.matrices > 1 || !correlator.partners.empty()))
        continue;
      locate(correlator, quantities.correlators[k].elements, record, record.per_source);
      for (auto const& [label, first] : quantities.correlators[k].diagrams) {
        if (record.diagrams.contains(label))
          locate(correlator, first, record, record.diagrams.at(label));
      }
    }
  }
  for (auto const& [list, values] :
       {std::pair{&quantities.at_sink, &results::OperatorRecord::at_sink},
        {&quantities.at_source, &results::OperatorRecord::at_source}}) {
    for (auto const& [index, quantity] : *list) {
      auto const op = std::ranges::find(output.operators, deck.operators[index].name,
                                        &results::OperatorRecord::name);
      if (op == output.operators.end() || ((*op).*values).empty()) continue;
      origins_[quantity] = {((*op).*values).data(),
                            ((*op).*values).size() / output.source_times.size(),
                            list == &quantities.at_sink};
    }
  }
}

void EarlierValues::locate(deck::Correlator const& correlator, std::size_t first,
                           results::CorrelatorRecord const& record,
                           std::vector<Complex> const& values) {
  auto const& deck = study_->deck();
  auto const rows = positions_in(record.sinks, names_of(deck, correlator.sinks));
  auto const columns = positions_in(record.sources, names_of(deck, correlator.sources));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns.size() && rows[row] >= 0; ++column) {
      Origin& origin = origins_[first + row * columns.size() + column];
      if (columns[column] < 0 || (origin.first != nullptr && record.name != correlator.name))
        continue;
      origin = {&values[(rows[row] * record.sources.size() + columns[column]) *
                        times_.separations.size()],
                values.size() / output_->source_times.size(), true,
                is_fermionic(deck.operators[correlator.sinks[row]].value)};
    }
  }
}

std::vector<schedule::TimePair> EarlierValues::pairs() const {
  return times_.pairs(output_->geometry.nt);
}

std::vector<std::size_t> EarlierValues::lacking() const {
  std::vector<std::size_t> quantities;
  for (std::size_t k = 0; k < origins_.size(); ++k) {
    if (origins_[k].first == nullptr) quantities.push_back(k);
  }
  return quantities;
}

void EarlierValues::overwrite(results::PairValues& values) const {
  auto const sources = times_.sources();
  int const nt = output_->geometry.nt;
  for (std::size_t row = 0; row < sources.size(); ++row) {
    std::map<int, std::size_t> columns;  // by sink time
    for (std::size_t k = 0; k < times_.separations.size(); ++k)
      columns[pair_of(sources[row], times_.separations[k], nt).sink] = k;
    int const source = pair_of(sources[row], 0, nt).source;
    for (auto at = values.lower_bound({source, 0}); at != values.end() && at->first[0] == source;
         ++at) {
      auto const column = columns.find(at->first[1]);
      bool const is_known = column != columns.end();
      double const sign = is_known
                              ? boundary_sign({output_->source_times[row], sources[row].direction},
                                              times_.separations[column->second], output_->geometry)
                              : 1;
      for (auto value = at->second.begin();
           auto const& [first, stride, depends_on_sink, is_fermionic] : origins_) {
        if (first != nullptr && !depends_on_sink) *value = first[row * stride];
        if (first != nullptr && depends_on_sink && is_known)
          *value = (is_fermionic ? sign : 1.0) * first[row * stride + column->second];
        ++value;
      }
    }
  }
}
}  // namespace quarkloom::campaign
