// inputs/symmetry.hpp: measures how far a tensor is from a symmetry, and removes the difference.
#pragma once
#include <cstddef>
#include <span>

#include "core/complex.hpp"

namespace quarkloom::inputs {
/// The sum of |x|^2. It is not finite if any value is not.
[[nodiscard]] double squared_norm(std::span<Complex const> values);

[[nodiscard]] bool all_zero(std::span<Complex const> values);

/// Sets the n x n matrix a to (a + sign b^dagger) / 2, and b to exactly `sign` times the adjoint of
/// that. The two may be one matrix. Returns the squared norm that a - sign b^dagger had.
double average_with_adjoint(Complex* a, Complex* b, std::size_t n, double sign = 1);

/// Keeps the part of an n x n x n tensor that is antisymmetric in the axes `first` and `first + 1`.
/// Returns the squared norm of what was removed.
double antisymmetrise_pair(Complex* tensor, std::size_t n, int first);

/// Writes the totally antisymmetric part of the n x n x n tensor `in` to `out`, which may be `in`.
/// Returns the squared norm of what was removed.
double antisymmetrise(Complex const* in, Complex* out, std::size_t n);
}  // namespace quarkloom::inputs
