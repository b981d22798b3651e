#include "provenance/sampled_fingerprint.hpp"

#include <algorithm>
#include <random>

#include "core/digest.hpp"

namespace quarkloom::provenance {
namespace {
// Released outputs store the result, so these are fixed.
constexpr std::size_t most_values_in_full = std::size_t{1} << 19U;
constexpr std::size_t sampled_lines = 4;
constexpr std::size_t most_sampled_rows = 2048;

std::vector<std::size_t> extents_of(Row const& row, std::size_t spin_axes, std::size_t vectors) {
  std::vector extents(row.dataset->shape().size() - 1, vectors);
  std::fill_n(extents.begin(), spin_axes, 4);
  return extents;
}

}  // namespace

SampledFingerprint sampled_fingerprint(std::span<Row const> rows, std::size_t spin_axes,
                                       std::size_t vectors) {
  std::size_t total = 0;
  for (auto const& row : rows) total += files::volume(extents_of(row, spin_axes, vectors));
  bool const in_full = total <= most_values_in_full;
  std::size_t const count = in_full ? rows.size() : std::min(rows.size(), most_sampled_rows);
  // Evenly spaced rows would all have the same few separations.
  std::minstd_rand scatter;
  Digest digest;
  std::vector<Complex> values;
  for (std::size_t k = 0; k < count; ++k) {
    Row const& row = rows[count == rows.size() ? k : scatter() % rows.size()];
    auto extents = extents_of(row, spin_axes, vectors);
    if (!in_full) {
      std::fill(extents.begin(), extents.end() - 2, 1);
      extents.end()[-2] = std::min(vectors, sampled_lines);
    }
    values.resize(files::volume(extents));
    row.dataset->peek(row.index, extents, values);
    row.dataset->widen(values);
    digest << values;
  }
  return {digest.hex(), in_full};
}
}  // namespace quarkloom::provenance
