#include "kernels/elementals/host_steps.hpp"

#include <array>

#include "kernels/contraction/packs.hpp"

namespace quarkloom::kernels {
namespace {
constexpr std::size_t site_rows = std::size_t{2} * gauge::colours;

/// [colour of the result][row of either site]: the real or the imaginary part of weight times link.
using HopWeights = std::array<std::array<double, 2 * site_rows>, gauge::colours>;

template <class Pack>
[[gnu::always_inline]] inline void step_in(HopWeights const& weights, double const* ahead,
                                           double const* behind, std::size_t stride, bool adds,
                                           double* site) {
  for (std::size_t i = 0; i < stride; i += lanes_of<Pack>) {
    Pack sums[site_rows] = {};  // NOLINT(modernize-avoid-c-arrays): for a pack's attributes
#pragma GCC unroll 6
    for (std::size_t row = 0; row < 2 * site_rows; row += 2) {
      double const* const in = (row < site_rows ? ahead : behind) + row % site_rows * stride + i;
      Pack re;
      Pack im;
      load(re, in);
      load(im, in + stride);
#pragma GCC unroll 3
      for (std::size_t c = 0; c < gauge::colours; ++c) {
        sums[2 * c] = sums[2 * c] + weights[c][row] * re - weights[c][row + 1] * im;
        sums[2 * c + 1] = sums[2 * c + 1] + weights[c][row] * im + weights[c][row + 1] * re;
      }
    }
#pragma GCC unroll 6
    for (std::size_t row = 0; row < site_rows; ++row) {
      Pack old{};
      if (adds) load(old, site + row * stride + i);
      store(site + row * stride + i, Pack(sums[row] + old));
    }
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void step_here(Hop const& forward, Hop const& backward, std::size_t stride, bool adds,
               double* site) {
  HopWeights weights;
  for (int c = 0; c < gauge::colours; ++c) {
    for (std::size_t k = 0; k < site_rows; ++k) {
      Hop const& hop = k < gauge::colours ? forward : backward;
      Complex const u = hop.link(c, static_cast<int>(k % gauge::colours));
      weights[c][2 * k] = hop.weight.real() * u.real() - hop.weight.imag() * u.imag();
      weights[c][2 * k + 1] = hop.weight.real() * u.imag() + hop.weight.imag() * u.real();
    }
  }
  if (has_wide_registers())
    return step_in<WidePack>(weights, forward.site, backward.site, stride, adds, site);
  step_in<NarrowPack>(weights, forward.site, backward.site, stride, adds, site);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void sum_residuals_here(double const* v, double const* h, std::size_t stride, std::size_t colours,
                        double const* shifts, double* sums) {
  std::size_t const n = stride;
  for (std::size_t colour = 0; colour < colours; ++colour, v += 2 * n, h += 2 * n) {
#pragma omp simd
    for (std::size_t i = 0; i < n; ++i) {
      double const a = v[i];
      double const b = v[n + i];
      double const re = (6 - shifts[i]) * a + shifts[n + i] * b - h[i];
      double const im = (6 - shifts[i]) * b - shifts[n + i] * a - h[n + i];
      sums[i] += a * re + b * im;
      sums[n + i] += a * im - b * re;
      sums[2 * n + i] += re * re + im * im;
    }
  }
}
}  // namespace

// Clang can choose among a function's vector units only within one file.
void step_site(Hop const& forward, Hop const& backward, std::size_t stride, bool adds,
               double* site) {
  step_here(forward, backward, stride, adds, site);
}

void sum_residuals(double const* v, double const* h, std::size_t stride, std::size_t colours,
                   double const* shifts, double* sums) {
  sum_residuals_here(v, h, stride, colours, shifts, sums);
}
}  // namespace quarkloom::kernels
