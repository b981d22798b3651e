// kernels/elementals/bodies.hpp: the loops over one line of sites that make elementals.
// A colour vector is six rows: the real and the imaginary part of each colour in turn.
#pragma once
#include <cstddef>

#include "kernels/elementals/loops.hpp"

// std::array would drop a pack's attributes.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace quarkloom::kernels {
/// left(x, lane) = conj V(x, first + lane)
[[gnu::always_inline]] inline void conjugate_line(double* __restrict__ left,
                                                  double const* __restrict__ first,
                                                  std::size_t stride, std::size_t length) {
  for (std::size_t row = 0; row < colour_rows * length; ++row) {
    double const sign = row % 2 == 0 ? 1 : -1;
#pragma omp simd
    for (int lane = 0; lane < lanes; ++lane) {
      left[row * lanes + lane] = sign * first[row * stride + lane];
    }
  }
}

/// left(x, lane) = the cross product of V(x, first + lane) and V(x, second), from `first_lane` on.
[[gnu::always_inline]] inline void cross_line(double* __restrict__ left,
                                              double const* __restrict__ first,
                                              double const* __restrict__ second, std::size_t stride,
                                              std::size_t length, std::size_t first_lane) {
  for (std::size_t x = 0; x < length; ++x) {
    double v[colour_rows];
    for (int row = 0; row < colour_rows; ++row) v[row] = second[row * stride];
#pragma omp simd
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      auto const u = [&](int row) { return first[row * stride + lane]; };
      auto const cross = [&](int row, int a, int b) {
        double const re = u(a) * v[b] - u(a + 1) * v[b + 1] - u(b) * v[a] + u(b + 1) * v[a + 1];
        double const im = u(a) * v[b + 1] + u(a + 1) * v[b] - u(b) * v[a + 1] - u(b + 1) * v[a];
        if (lane < first_lane) return;
        left[row * lanes + lane] = re;
        left[(row + 1) * lanes + lane] = im;
      };
      cross(0, 2, 4);
      cross(2, 4, 0);
      cross(4, 0, 2);
    }
    left += colour_rows * lanes;
    first += colour_rows * stride;
    second += colour_rows * stride;
  }
}

/// The real weights of a line's sites, as [x, wave].
struct LineWaves {
  double const* values;
  std::size_t width;
};

/// With term(x) = the sum over colours of left(x, lane) right(x): plain = the sum of the terms, and
/// weighted(w) = that of waves(x, w) term(x). Each is a row of real and a row of imaginary parts.
/// `Pack` is a double or a register of them, and this does the lanes of two packs.
template <class Pack, int Waves>
[[gnu::always_inline]] inline void sum_line(double const* left, SiteMajor right, std::size_t length,
                                            LineWaves waves, double* plain, double* weighted) {
  constexpr int packs = lanes * sizeof(double) / sizeof(Pack);  // in a row
  auto const* l = reinterpret_cast<Pack const*>(left);
  Pack sums[Waves + 1][2][2] = {};
  for (std::size_t x = 0; x < length; ++x) {
    auto const r = [&](int row) { return right.data[row * right.stride]; };
    for (int k = 0; k < 2; ++k) {
      Pack re = l[k] * r(0) - l[packs + k] * r(1);
      Pack im = l[k] * r(1) + l[packs + k] * r(0);
      for (int row = 2; row < colour_rows; row += 2) {
        re = re + l[row * packs + k] * r(row) - l[(row + 1) * packs + k] * r(row + 1);
        im = im + l[row * packs + k] * r(row + 1) + l[(row + 1) * packs + k] * r(row);
      }
      sums[0][0][k] += re;
      sums[0][1][k] += im;
      for (int w = 0; w < Waves; ++w) {
        sums[w + 1][0][k] += re * waves.values[x * waves.width + w];
        sums[w + 1][1][k] += im * waves.values[x * waves.width + w];
      }
    }
    l += colour_rows * packs;
    right.data += colour_rows * right.stride;
  }
  for (int w = 0; w <= Waves; ++w) {
    auto* const out = reinterpret_cast<Pack*>(w == 0 ? plain : weighted + (w - 1) * 2 * lanes);
    for (int k = 0; k < 2; ++k) {
      out[k] = sums[w][0][k];
      out[packs + k] = sums[w][1][k];
    }
  }
}

[[gnu::always_inline]] inline void add_weighted(double* __restrict__ sum, double weight,
                                                double const* __restrict__ term) {
#pragma omp simd
  for (int k = 0; k < 2 * lanes; ++k) sum[k] += weight * term[k];
}
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
