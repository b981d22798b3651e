// gauge/su3.hpp: 3 x 3 matrices in colour.
#pragma once
#include <array>

#include "core/complex.hpp"

namespace quarkloom::gauge {
inline constexpr int colours = 3;

struct ColourMatrix {
  std::array<Complex, 9> entries{};  // row-major

  Complex& operator()(int row, int column) { return entries[colours * row + column]; }
  Complex operator()(int row, int column) const { return entries[colours * row + column]; }
  bool operator==(ColourMatrix const&) const = default;
};

inline constexpr ColourMatrix unit_link{{1, 0, 0, 0, 1, 0, 0, 0, 1}};

inline ColourMatrix operator+(ColourMatrix a, ColourMatrix const& b) {
  for (std::size_t k = 0; k < a.entries.size(); ++k) a.entries[k] += b.entries[k];
  return a;
}

inline ColourMatrix operator*(double factor, ColourMatrix a) {
  for (auto& entry : a.entries) entry *= factor;
  return a;
}

inline ColourMatrix operator*(ColourMatrix const& a, ColourMatrix const& b) {
  ColourMatrix product;
  for (int row = 0; row < colours; ++row) {
    for (int column = 0; column < colours; ++column) {
      product(row, column) =
          a(row, 0) * b(0, column) + a(row, 1) * b(1, column) + a(row, 2) * b(2, column);
    }
  }
  return product;
}

inline ColourMatrix adjoint(ColourMatrix const& a) {
  ColourMatrix result;
  for (int m = 0; m < colours; ++m) {
    for (int n = 0; n < colours; ++n) result(m, n) = std::conj(a(n, m));
  }
  return result;
}

inline Complex trace(ColourMatrix const& a) { return a(0, 0) + a(1, 1) + a(2, 2); }

/// As in SU(3), from the first two.
inline ColourMatrix with_third_row(ColourMatrix a) {
  for (int c = 0; c < colours; ++c) {
    int const m = (c + 1) % colours;
    int const n = (c + 2) % colours;
    a(2, c) = std::conj(a(0, m) * a(1, n) - a(0, n) * a(1, m));
  }
  return a;
}

/// The element of SU(3) that Gram-Schmidt makes of the first two rows. Not gauge covariant.
inline ColourMatrix unitarised(ColourMatrix a) {
  auto const dot = [&](int m, int n) {
    return std::conj(a(m, 0)) * a(n, 0) + std::conj(a(m, 1)) * a(n, 1) +
           std::conj(a(m, 2)) * a(n, 2);
  };
  auto const normalise = [&](int row) {
    double const norm = std::sqrt(dot(row, row).real());
    for (int c = 0; c < colours; ++c) a(row, c) /= norm;
  };
  normalise(0);
  Complex const overlap = dot(0, 1);
  for (int c = 0; c < colours; ++c) a(1, c) -= overlap * a(0, c);
  normalise(1);
  return with_third_row(a);
}
}  // namespace quarkloom::gauge
