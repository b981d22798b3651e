// kernels/elementals/baryon_layout.hpp: where the distinct entries of a baryon elemental are kept.
//
// An entry is the cross product of two vectors i and j, times a third vector k. They are stored as
// [k, j, i]. If the first two are from one field, only i < j is kept, and if all are, i < j < k.
#pragma once
#include <cstddef>
#include <span>

#include "core/complex.hpp"

namespace quarkloom::kernels {
struct BaryonLayout {
  std::size_t vectors = 0;
  unsigned antisymmetric_axes = 0;  // of the elemental; see physics::antisymmetric_axes()

  /// The number of i that go with j.
  [[nodiscard]] std::size_t firsts(std::size_t j) const {
    return antisymmetric_axes != 0 ? j : vectors;
  }
  [[nodiscard]] std::size_t pairs_before(std::size_t j) const {
    return antisymmetric_axes != 0 ? j * (j - 1) / 2 : j * vectors;
  }
  [[nodiscard]] std::size_t lowest_third(std::size_t j) const { return is_local() ? j + 1 : 0; }

  /// The number of pairs that go with k, and the place of the first.
  [[nodiscard]] std::size_t pairs_with(std::size_t k) const {
    return pairs_before(is_local() ? k : vectors);
  }
  [[nodiscard]] std::size_t start_of(std::size_t k) const {
    return is_local() ? k * (k - 1) * (k - 2) / 6 : k * pairs_with(k);
  }
  [[nodiscard]] std::size_t size() const { return start_of(vectors); }

  /// Whether the cross product is that of the elemental's last two quarks.
  [[nodiscard]] bool is_rotated() const { return antisymmetric_axes == 0b110; }
  [[nodiscard]] bool is_local() const { return antisymmetric_axes == 0b111; }

  /// Writes the whole matrix of the elemental's entries with this first index.
  void unpack(std::span<Complex const> values, std::size_t first, Complex* matrix) const;
};
}  // namespace quarkloom::kernels
