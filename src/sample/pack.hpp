// sample/pack.hpp: one complex number from each of several fields, in the lanes of vector
// registers.
#pragma once
#include <array>
#include <complex>

#include "gauge/su3.hpp"
#include "kernels/back_end/back_end.hpp"

// The compiler vectorises loops over lanes for each unit: its own vector types are slow on a unit
// that is narrower than they are. Only what is inlined into a packed loop gets that unit, and Clang
// cannot both inline and clone.
#ifdef __clang__
#define QUARKLOOM_PACKED_LOOP __attribute__((flatten))
#define QUARKLOOM_INDEPENDENT_LANES
#else
#define QUARKLOOM_PACKED_LOOP QUARKLOOM_FOR_EACH_VECTOR_UNIT __attribute__((flatten))
#define QUARKLOOM_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace quarkloom::sample {
/// sum + a b, as four multiply-adds.
template <class Real>
std::complex<Real> plus_product(std::complex<Real> sum, std::complex<Real> a,
                                std::complex<Real> b) {
  return {sum.real() + a.real() * b.real() - a.imag() * b.imag(),
          sum.imag() + a.real() * b.imag() + a.imag() * b.real()};
}

template <class Real, int lanes>
struct alignas(64) Pack {
  using Number = std::complex<Real>;
  std::array<Real, lanes> re, im;

  [[nodiscard]] Number get(int lane) const { return {re[lane], im[lane]}; }
  void set(int lane, Number value) {
    re[lane] = value.real();
    im[lane] = value.imag();
  }

  /// Adds a b.
  void add(Number a, Pack const& b) {
    QUARKLOOM_INDEPENDENT_LANES
    for (int lane = 0; lane < lanes; ++lane) set(lane, plus_product(get(lane), a, b.get(lane)));
  }
};
}  // namespace quarkloom::sample
