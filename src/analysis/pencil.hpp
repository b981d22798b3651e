// analysis/pencil.hpp: the generalised eigenvalue problem C(t) v = value C(t0) v.
#pragma once
#include <span>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom::analysis {
using Vector = std::vector<Complex>;
using Matrix = std::vector<Complex>;  // hermitian, as [row, column]

struct Eigenpair {
  double value = 0;
  Vector vector;   // v, with v† C(t0) v = 1
  Vector overlap;  // C(t0) v
};

/// Solves within the span of `basis`, and sorts by descending value.
/// Returns nothing unless `reference` is positive there.
[[nodiscard]] std::vector<Eigenpair> solve_pencil(Matrix const& matrix, Matrix const& reference,
                                                  std::span<Vector const> basis);

/// w† v
[[nodiscard]] Complex inner_product(std::span<Complex const> weights, Complex const* values);

/// v† M v
[[nodiscard]] double expectation(Matrix const& matrix, Vector const& vector);
}  // namespace quarkloom::analysis
