// kernels/elementals/loops.hpp: sums some entries of an elemental over a time slice, on the calling
// thread.
#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "kernels/elementals/aligned_doubles.hpp"
#include "kernels/elementals/standing_waves.hpp"

namespace quarkloom::kernels {
inline constexpr int lanes = 16;
inline constexpr int colour_rows = 6;

/// Eigenvectors as [z, y, x, colour, real or imaginary, vector], with `stride` doubles in a row.
/// `lanes` more doubles on either side must be readable.
struct SiteMajor {
  double const* data;
  std::size_t stride;
};

/// The entries that join `lanes` left factors with each vector k from `begin` to `end`. A meson's
/// left factors are conj V_i from i = first on. A baryon's are V_i x V_j from (i, j) = (first,
/// second) on, in the order (0, 1), (0, 2), (1, 2), (0, 3), ...
struct Strip {
  std::size_t first = 0;
  std::size_t second = 0;  // 0 for a meson
  std::size_t begin = 0, end = 0;
};

/// The sums with each of the waves' products: [strip and k, product, real or imaginary, lane].
[[nodiscard]] std::vector<double> sum_strips(SiteMajor vectors, StandingWaves const& waves,
                                             std::span<Strip const> strips);
}  // namespace quarkloom::kernels
