// kernels/elementals/loops.hpp: sums some entries of an elemental over a time slice, on the calling
// thread.
#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "kernels/elementals/aligned_doubles.hpp"
#include "kernels/elementals/baryon_layout.hpp"
#include "kernels/elementals/standing_waves.hpp"

namespace quarkloom::kernels {
inline constexpr int lanes = 16;
inline constexpr int colour_rows = 6;

/// Vectors as [z, y, x, colour, real or imaginary, vector], with `stride` doubles in a row.
/// `lanes` more doubles on either side must be readable.
struct SiteMajor {
  double const* data;
  std::size_t stride;
};

/// The data of SiteMajor fields. A meson has no second one.
struct Factors {
  double const *first, *second, *right;
  std::size_t stride;
  BaryonLayout layout;

  void advance(std::size_t sites) {
    for (auto* field : {&first, &second, &right}) {
      if (*field != nullptr) *field += sites * colour_rows * stride;
    }
  }
};

/// The entries that join `lanes` left factors with each right vector k from `begin` to `end`. A
/// meson's left factors are the conjugate vectors from `first` on. A baryon's are cross products
/// from (i, j) = (first, second) on, in the order of its layout.
struct Strip {
  std::size_t first = 0, second = 0;
  std::size_t begin = 0, end = 0;
};

/// Writes a strip's left factors on the next sites, as a SiteMajor with a stride of `lanes`.
void make_left_factors(double* left, Factors const& factors, std::size_t sites, Strip const& strip);

/// The sums with each of the waves' products: [strip and k, product, real or imaginary, lane].
[[nodiscard]] std::vector<double> sum_strips(Factors factors, StandingWaves const& waves,
                                             std::span<Strip const> strips);
}  // namespace quarkloom::kernels
