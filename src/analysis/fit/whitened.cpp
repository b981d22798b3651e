#include "analysis/fit/whitened.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <limits>

namespace quarkloom::analysis {
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace {
/// A fit's weights come from the same bins as its values. Where those are skewed, as correlators
/// are, a sample that lies low also seems precise, and the energy comes out too high. Weighting
/// each bin by the covariance of the others avoids that. It divides the bin's deviation by
/// 1 - h, with h its leverage on the residuals, and this is the change in the values.
VectorXd skew_shift(MatrixXd const& bins, MatrixXd const& jacobian, MatrixXd const& inverse) {
  MatrixXd const fitted = inverse * bins;
  MatrixXd const residuals = bins - jacobian * fitted;
  VectorXd shift = VectorXd::Zero(bins.rows());
  for (Index bin = 0; bin < bins.cols(); ++bin) {
    double const leverage = bins.col(bin).dot(residuals.col(bin));
    shift += leverage / (1 - leverage) * bins.col(bin);
  }
  return shift;
}
}  // namespace

Window::Window(Shape const& shape, std::vector<int> times, std::span<double const> values,
               Rows const& deviations, double svd_cut)
    : data_(std::make_unique<Whitened>(Whitened{shape, std::move(times)})) {
  auto const size = static_cast<Index>(values.size());
  auto& bins = data_->deviations;
  bins.resize(size, static_cast<Index>(deviations.size()));
  for (Index k = 0; k < bins.cols(); ++k)
    bins.col(k) = Eigen::Map<VectorXd const>(deviations[k].data(), size);
  MatrixXd const covariance = bins * bins.transpose();
  VectorXd errors(size);
  // A value that does not vary, as where data were normalised, is still only known to rounding.
  for (Index k = 0; k < size; ++k)
    errors[k] = std::max(std::sqrt(covariance(k, k)), 1e-14 * std::abs(values[k]));
  MatrixXd correlation(size, size);
  for (Index a = 0; a < size; ++a) {
    for (Index b = 0; b < size; ++b)
      correlation(a, b) = a == b ? 1 : covariance(a, b) / errors[a] / errors[b];
  }
  Eigen::SelfAdjointEigenSolver<MatrixXd> const solver(correlation);
  auto const& variances = solver.eigenvalues();
  data_->transform.resize(size, size);
  data_->cut_share.resize(size);
  for (Index k = 0; k < size; ++k) {
    double const raised = std::max(variances[k], svd_cut * variances[size - 1]);
    data_->transform.row(k) =
        solver.eigenvectors().col(k).cwiseQuotient(errors) / std::sqrt(raised);
    data_->cut_share[k] = 1 - std::max(variances[k], 0.0) / raised;
  }
  data_->values = data_->transform.lazyProduct(Eigen::Map<VectorXd const>(values.data(), size));
  bins = data_->transform * bins;
}

VectorXd Whitened::term(TermKind kind, double energy, bool is_slope) const {
  VectorXd result = VectorXd::Zero(values.size());
  for (Index k = 0; k < result.size(); ++k)
    result += shape.term(kind, energy, times[k], times.front(), times.back(), is_slope) *
              transform.col(k);
  return result;
}

std::vector<Parameter> Whitened::linearize(MatrixXd jacobian,
                                           std::span<FitTerm const> terms) const {
  Index const size = values.size();
  Index const rows = jacobian.rows();
  // Unit columns, or the decomposition would take a small term for none.
  VectorXd const norms = jacobian.colwise().norm();
  for (Index k = 0; k < jacobian.cols(); ++k) jacobian.col(k) /= norms[k];
  Eigen::ColPivHouseholderQR<MatrixXd> const qr(jacobian);
  MatrixXd inverse(jacobian.cols(), rows);
  for (Index k = 0; k < rows; ++k) inverse.col(k) = qr.solve(VectorXd(VectorXd::Unit(rows, k)));
  VectorXd const shift = skew_shift(deviations, jacobian.topRows(size), inverse.leftCols(size));
  std::vector<VectorXd> moves;
  for (auto const& [kind, energy, amplitude] : terms) {
    if (kind == TermKind::thermal)
      moves.emplace_back(amplitude.value * energy.error * term(kind, energy.value, true));
  }

  std::vector<Parameter> all;
  for (Index k = 0; k < jacobian.cols(); ++k) {
    VectorXd const whole = inverse.row(k) / norms[k];
    VectorXd const row = whole.head(size);
    VectorXd const response = transform.transpose().lazyProduct(row);
    double unseen = row.cwiseAbs2().dot(cut_share) + whole.tail(rows - size).squaredNorm();
    for (auto const& move : moves) unseen += std::pow(row.dot(move), 2);
    all.push_back(
        {.error = qr.isInjective() ? whole.norm() : std::numeric_limits<double>::infinity(),
         .unseen_variance = unseen,
         .skew_shift = row.dot(shift),
         .response = {response.begin(), response.end()}});
  }
  return all;
}
}  // namespace quarkloom::analysis
