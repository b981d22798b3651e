#include "analysis/ritz.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "kernels/tridiagonal/tridiagonal.hpp"

namespace quarkloom::analysis {
namespace {
// A b that is this much smaller than its terms means that no state is left.
constexpr double breakdown_tolerance = 1e-9;
// With the exact eigenvalue as its shift, a system can be exactly singular.
constexpr double shift_offset = 1e-10;

double below_diagonal(LanczosMatrix const& matrix, int column) {
  return std::sqrt(std::abs(matrix.products[column]));
}

double above_diagonal(LanczosMatrix const& matrix, int row) {
  return std::copysign(below_diagonal(matrix, row), matrix.products[row]);
}

kernels::TridiagonalSystems shifted_systems(std::span<RitzPair const> pairs, int order) {
  kernels::TridiagonalSystems systems(pairs.size(), order);
  std::size_t at = 0;
  for (RitzPair const& pair : pairs) {
    for (int row = 0; row < order; ++row, ++at) {
      systems.lower[at] = row > 0 ? below_diagonal(*pair.matrix, row - 1) : 0;
      systems.diagonal[at] = pair.matrix->diagonal[row] - pair.value * (1 + shift_offset);
      systems.upper[at] = above_diagonal(*pair.matrix, row);
    }
    // No eigenvector of an unreduced tridiagonal matrix is orthogonal to this start.
    systems.right[at - order] = 1;
  }
  return systems;
}
}  // namespace

LanczosMatrix lanczos_matrix(std::span<double const> correlator) {
  LanczosMatrix matrix;
  if (correlator.size() < 3) return matrix;
  std::vector<double> current(correlator.begin(), correlator.end());
  for (double& value : current) value /= correlator.front();
  std::vector<double> previous(current.size());
  for (std::size_t left = current.size(); left >= 3; left -= 2) {
    double const a = current[1] - previous[1];
    double const terms = std::abs(current[2]) + std::abs(a * current[1]) + std::abs(previous[2]);
    for (std::size_t t = 0; t + 2 < left; ++t) {
      previous[t] = current[t + 2] - a * current[t + 1] - previous[t + 2];
    }
    std::swap(current, previous);
    double const b = current[0];
    if (!std::isfinite(b)) break;
    matrix.diagonal.push_back(a);
    matrix.products.push_back(b);
    if (std::abs(b) <= breakdown_tolerance * terms) break;
    for (std::size_t t = 0; t + 2 < left; ++t) current[t] /= b;
  }
  return matrix;
}

std::vector<double> real_ritz_values(LanczosMatrix const& matrix, int order) {
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(order, order);
  for (int k = 0; k < order; ++k) {
    dense(k, k) = matrix.diagonal[k];
    if (k + 1 == order) break;
    dense(k + 1, k) = below_diagonal(matrix, k);
    dense(k, k + 1) = above_diagonal(matrix, k);
  }
  Eigen::RealSchur<Eigen::MatrixXd> schur;
  schur.computeFromHessenberg(dense, Eigen::MatrixXd(), false);
  std::vector<double> values;
  if (schur.info() != Eigen::Success) return values;
  Eigen::MatrixXd const& triangle = schur.matrixT();
  for (int k = 0; k < order; ++k) {
    if (k + 1 < order && triangle(k + 1, k) != 0) {
      ++k;  // a complex pair
    } else {
      values.push_back(triangle(k, k));
    }
  }
  std::ranges::sort(values, std::greater());
  return values;
}

double distance_to_submatrix(LanczosMatrix const& matrix, int order, double value) {
  double polynomial = 1;
  double slope = 0;
  double lower_polynomial = 0;
  double lower_slope = 0;
  for (int k = 1; k < order; ++k) {
    double const shifted = value - matrix.diagonal[k];
    double const b = matrix.products[k - 1];
    lower_slope = std::exchange(slope, polynomial + shifted * slope - b * lower_slope);
    lower_polynomial = std::exchange(polynomial, shifted * polynomial - b * lower_polynomial);
  }
  return std::abs(polynomial / slope);
}

void complete_from_vectors(std::span<RitzPair> pairs, int order, int threads) {
  auto systems = shifted_systems(pairs, order);
  std::vector<double> vectors(systems.right.size());
  // Each step gains ten digits. A singular system leaves NaN, which spreads to its results.
  for (int step = 0; step < 2; ++step) {
    if (step > 0) systems.right.swap(vectors);
    (void)kernels::solve_tridiagonal(systems, vectors, {.threads = threads});
  }
  double const* vector = vectors.data();
  for (RitzPair& pair : pairs) {
    // The left eigenvector is the right one with a change of sign after each negative b.
    double norm = 0;
    double sign = 1;
    for (int k = 0; k < order; ++k) {
      norm += sign * vector[k] * vector[k];
      if (pair.matrix->products[k] < 0) sign = -sign;
    }
    pair.weight = vector[0] * vector[0] / norm;
    pair.residual_bound =
        std::abs(vector[order - 1]) * std::sqrt(std::abs(pair.matrix->products[order - 1] / norm));
    vector += order;
  }
}
}  // namespace quarkloom::analysis
