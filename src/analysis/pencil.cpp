#include "analysis/pencil.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace quarkloom::analysis {
namespace {
using Eigen::Index;
using Eigen::MatrixXcd;

// One form of product for all, since each further one takes seconds to compile.
MatrixXcd times(MatrixXcd const& left, MatrixXcd const& right) { return left.lazyProduct(right); }

MatrixXcd within(MatrixXcd const& matrix, MatrixXcd const& basis) {
  return times(basis.adjoint(), times(matrix, basis));
}

MatrixXcd square(Matrix const& matrix, Index size) {
  return Eigen::Map<MatrixXcd const>(matrix.data(), size, size).transpose();
}
}  // namespace

std::vector<Eigenpair> solve_pencil(Matrix const& matrix, Matrix const& reference,
                                    std::span<Vector const> basis) {
  if (basis.empty()) return {};
  auto const size = static_cast<Index>(basis.front().size());
  MatrixXcd directions(size, basis.size());
  for (Index k = 0; k < directions.cols(); ++k)
    std::ranges::copy(basis[k], directions.col(k).data());
  MatrixXcd const metric = square(reference, size);
  Eigen::SelfAdjointEigenSolver<MatrixXcd> solver;
  solver.compute(within(metric, directions));
  if (solver.info() != Eigen::Success || !(solver.eigenvalues()[0] > 0)) return {};
  directions = times(directions, solver.eigenvectors());
  for (Index k = 0; k < directions.cols(); ++k)
    directions.col(k) /= std::sqrt(solver.eigenvalues()[k]);

  solver.compute(within(square(matrix, size), directions));
  if (solver.info() != Eigen::Success) return {};
  MatrixXcd const vectors = times(directions, solver.eigenvectors());
  MatrixXcd const overlaps = times(metric, vectors);
  std::vector<Eigenpair> pairs;
  for (Index k = vectors.cols() - 1; k >= 0; --k) {
    pairs.push_back({solver.eigenvalues()[k], Vector(vectors.col(k).begin(), vectors.col(k).end()),
                     Vector(overlaps.col(k).begin(), overlaps.col(k).end())});
  }
  return pairs;
}

Complex inner_product(std::span<Complex const> weights, Complex const* values) {
  Complex sum;
  for (std::size_t k = 0; k < weights.size(); ++k) sum += std::conj(weights[k]) * values[k];
  return sum;
}

double expectation(Matrix const& matrix, Vector const& vector) {
  double sum = 0;
  for (std::size_t a = 0; a < vector.size(); ++a) {
    for (std::size_t b = 0; b < vector.size(); ++b) {
      sum += (std::conj(vector[a]) * matrix[a * vector.size() + b] * vector[b]).real();
    }
  }
  return sum;
}
}  // namespace quarkloom::analysis
