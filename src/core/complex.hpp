// core/complex.hpp: the one number type of all arithmetic.
#pragma once
#include <complex>

namespace quarkloom {
using Complex = std::complex<double>;

/// For inner loops: operator* also tests each result for NaN, to recover infinities.
[[nodiscard]] constexpr Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
}  // namespace quarkloom
