#include "inputs/elemental_gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
bool is_local_at_rest(physics::Elemental const& elemental) {
  return elemental.name == physics::local_elemental && physics::squared(elemental.momentum) == 0;
}

std::string find_meson_zeros(std::span<Complex const> slice, std::size_t n,
                             ElementalKind const& kind) {
  std::size_t on_diagonal = 0;
  for (std::size_t i = 0; i < n; ++i) {
    if (slice[i * n + i] != 0.0) continue;
    if (is_local_at_rest(kind.elemental)) return fmt::format("gives vector {} no norm", i);
    ++on_diagonal;
  }
  // The unit matrix is mostly zeros, and so is the diagonal of an antisymmetric one.
  if (is_local_at_rest(kind.elemental) || (on_diagonal == n && files::count_zeros(slice) == n))
    return {};
  if (!kind.on_gauge_field && files::first_row_and_column_vanish(slice, n)) return {};
  if (!files::zeros_form_gap(slice, n)) return {};
  if (files::Census const census(slice); !census.is_generic || census.largest <= elemental_noise)
    return {};
  std::size_t const first = std::ranges::find(slice, 0.0) - slice.begin();
  return fmt::format("has zeros, first at the vectors {} and {}", first / n, first % n);
}

/// Antisymmetry in a pair of indices leaves zeros and noise where the two are equal.
struct EqualIndices {
  std::size_t zeros = 0;
  bool mixes_zeros_and_data = false;

  EqualIndices(std::span<Complex const> slice, std::size_t n) {
    std::array<std::size_t, 4> blank{};  // i = j, i = k, j = k, and all three
    std::array<double, 4> largest{};
    auto const add = [&](std::size_t set, std::size_t i, std::size_t j, std::size_t k) {
      double const size = files::size_of(slice[(i * n + j) * n + k]);
      largest[set] = std::max(largest[set], size);
      if (size == 0) ++blank[set];
    };
    for (std::size_t i = 0; i < n; ++i) {
      add(3, i, i, i);
      for (std::size_t j = 0; j < n; ++j) {
        if (i == j) continue;
        add(0, i, i, j);
        add(1, i, j, i);
        add(2, j, i, i);
      }
    }
    double const data = std::max(elemental_noise, 0.01 * files::largest_size(slice.first(n * n)));
    for (std::size_t set = 0; set < blank.size(); ++set) {
      zeros += blank[set];
      mixes_zeros_and_data = mixes_zeros_and_data || (blank[set] > 0 && largest[set] > data);
    }
  }
};

std::string find_baryon_zeros(std::span<Complex const> slice, std::size_t n,
                              ElementalKind const& kind) {
  if (!kind.on_gauge_field) return {};
  std::size_t const zeros = files::count_zeros(slice);
  if (zeros == 0) return {};
  EqualIndices const equal(slice, n);
  if (zeros == equal.zeros && !equal.mixes_zeros_and_data) return {};
  // The noise at equal indices is no sign of a selection rule, so those entries are left out.
  std::size_t generic_rows = 0;
  std::size_t rows = 0;
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = i + 1; j + 1 < n; ++j) {
      files::Census const census(slice.subspan((i * n + j) * n + j + 1, n - j - 1));
      if (census.largest > 0) ++rows;
      if (census.is_generic && census.largest > files::faint * elemental_noise) ++generic_rows;
    }
  }
  if (10 * generic_rows < 9 * rows || files::largest_size(slice) == 0) return {};
  if (rows == 0 && !files::Census(slice).is_generic) return {};
  return fmt::format("has {} zeros that antisymmetry does not explain",
                     zeros > equal.zeros ? zeros - equal.zeros : zeros);
}
}  // namespace

char const* forbidden_vanishing(std::span<Complex const> slice, std::size_t n,
                                ElementalKind const& kind) {
  auto const& elemental = kind.elemental;
  bool const at_rest = is_local_at_rest(elemental);
  if (elemental.rank == 2 && at_rest) {
    bool const vanishes = files::size_of(slice[0]) <= elemental_noise &&
                          files::largest_size(slice) <= elemental_noise;
    return vanishes ? "a local meson at rest is the unit matrix" : nullptr;
  }
  // Three quarks in one place need three vectors.
  auto const counts = [](Complex z) { return !(files::size_of(z) < files::negligible); };
  if ((elemental.rank == 3 && n < 3) || std::ranges::any_of(slice, counts)) return nullptr;
  if (at_rest) return "a local baryon at rest never does";
  return kind.on_gauge_field && !kind.may_vanish
             ? "the perambulators are not those of the free field"
             : nullptr;
}

bool is_plainly_whole(double norm, double oddities, ElementalKind const& kind) {
  auto const& elemental = kind.elemental;
  // A local baryon is not searched for its fill value, and the unit matrix has rules of its own.
  bool const is_special = elemental.rank == 3
                              ? elemental.name == physics::local_elemental && kind.fill
                              : is_local_at_rest(elemental);
  return !is_special && oddities == 0 && norm > files::negligible;
}

std::string find_elemental_gap(std::span<Complex const> slice, std::size_t n,
                               ElementalKind const& kind) {
  bool const is_baryon = kind.elemental.rank == 3;
  // A fill value breaks the antisymmetry of a local baryon, which saves a pass over it.
  if (is_baryon && kind.elemental.name == physics::local_elemental && !kind.fill)
    return find_baryon_zeros(slice, n, kind);
  if (!files::may_have_gap(slice, kind.fill) && !files::repeats_down_a_column(slice, n)) return {};
  if (auto const fill = files::find_fill(slice, n, slice, kind.fill))
    return "holds " + files::describe_fill(*fill);
  return is_baryon ? find_baryon_zeros(slice, n, kind) : find_meson_zeros(slice, n, kind);
}
}  // namespace quarkloom::inputs
