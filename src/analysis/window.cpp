#include "analysis/window.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <limits>
#include <unsupported/Eigen/LevenbergMarquardt>
#include <unsupported/Eigen/SpecialFunctions>

namespace quarkloom::analysis {
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

struct Window::Whitened {
  Shape shape;
  std::vector<int> times;
  MatrixXd transform;  // takes the values to independent ones of variance 1
  VectorXd values;
  VectorXd cut_share;   // of each one's variance
  MatrixXd deviations;  // a column for each bin, whose outer products sum to at most 1
};

namespace {
using Qr = Eigen::ColPivHouseholderQR<MatrixXd>;

/// The residuals as a function of the energies' logarithms. The amplitudes enter linearly and are
/// solved for at each step, which needs no guess for them and converges from further away.
class Residuals : public Eigen::DenseFunctor<double> {
 public:
  Residuals(Window::Whitened const& data, Index energies, Extras extras)
      : DenseFunctor(static_cast<int>(energies), static_cast<int>(data.times.size())),
        data_(data),
        extras_(extras),
        states_(energies - (extras.backward ? 1 : 0)) {}

  int operator()(VectorXd const& logs, VectorXd& residuals) {
    solve_at(logs);
    residuals = basis_.lazyProduct(amplitudes_) - data_.values;
    if (!residuals.allFinite()) residuals.setConstant(1e100);
    return 0;
  }

  /// Kaufman's form, which drops a term that vanishes with the residuals.
  int df(VectorXd const& logs, MatrixXd& jacobian) {
    solve_at(logs);
    jacobian = slopes();
    for (Index k = 0; k < inputs(); ++k) {
      VectorXd const along = solved(qr_, jacobian.col(k));
      jacobian.col(k) = (jacobian.col(k) - basis_.lazyProduct(along)) * energies_[k];
    }
    return jacobian.allFinite() ? 0 : -1;
  }

  WindowFit result(VectorXd const& logs) {
    VectorXd residuals;
    (*this)(logs, residuals);
    WindowFit fit{.chi2 = residuals.squaredNorm()};
    auto const all = parameters();
    for (Index k = 0; k < states_; ++k) fit.states.push_back({all[k], all[inputs() + k]});
    if (extras_.backward) fit.backward = {all[states_], all[inputs() + states_]};
    std::ranges::sort(fit.states, {}, [](FitTerm const& term) { return term.energy.value; });
    return fit;
  }

 private:
  static VectorXd solved(Qr const& qr, VectorXd const& right) { return qr.solve(right); }

  /// With a `slope`, each term's derivative by its energy.
  [[nodiscard]] MatrixXd terms(bool slope) const {
    auto const& times = data_.times;
    MatrixXd raw = MatrixXd::Ones(values(), inputs() + (extras_.constant && !slope ? 1 : 0));
    for (Index row = 0; row < values(); ++row) {
      for (Index k = 0; k < states_; ++k) {
        raw(row, k) = slope ? data_.shape.slope(energies_[k], times[row], times[0])
                            : data_.shape.state(energies_[k], times[row], times[0]);
      }
      if (!extras_.backward) continue;
      double const distance = times[row] - times.back();
      raw(row, states_) = (slope ? distance : 1) * std::exp(energies_[states_] * distance);
    }
    return data_.transform.lazyProduct(raw);
  }

  void solve_at(VectorXd const& logs) {
    if (logs_.size() > 0 && logs == logs_) return;
    logs_ = logs;
    energies_ = logs.unaryExpr([](double log) { return std::exp(std::clamp(log, -25.0, 4.0)); });
    basis_ = terms(false);
    // Unit columns, or the decomposition would take a small term for none.
    scales_ = basis_.colwise().norm();
    for (Index k = 0; k < basis_.cols(); ++k) basis_.col(k) /= scales_[k];
    qr_.compute(basis_);
    amplitudes_ = solved(qr_, data_.values);
  }

  [[nodiscard]] MatrixXd slopes() const {
    MatrixXd result = terms(true);
    for (Index k = 0; k < inputs(); ++k) result.col(k) *= amplitudes_[k] / scales_[k];
    return result;
  }

  /// A fit's weights come from the same bins as its values. Where those are skewed, as correlators
  /// are, a sample that lies low also seems precise, and the energy comes out too high. Weighting
  /// each bin by the covariance of the others avoids that. It divides the bin's deviation by
  /// 1 - h, with h its leverage on the residuals, and this is the change in the values.
  [[nodiscard]] VectorXd skew_shift(MatrixXd const& jacobian, MatrixXd const& inverse) const {
    VectorXd shift = VectorXd::Zero(values());
    VectorXd fitted(jacobian.cols());
    for (auto const& bin : data_.deviations.colwise()) {
      fitted = inverse.lazyProduct(bin);
      double const leverage = (bin - jacobian.lazyProduct(fitted)).squaredNorm();
      shift += leverage / (1 - leverage) * bin;
    }
    return shift;
  }

  /// The energies, and then the amplitudes.
  [[nodiscard]] std::vector<Parameter> parameters() const {
    MatrixXd jacobian(values(), inputs() + basis_.cols());
    jacobian.leftCols(inputs()) = slopes();
    jacobian.rightCols(basis_.cols()) = basis_;
    VectorXd norms = jacobian.colwise().norm();
    for (Index k = 0; k < jacobian.cols(); ++k) jacobian.col(k) /= norms[k];
    norms.tail(scales_.size()) = scales_;
    Qr qr;
    qr.compute(jacobian);
    MatrixXd inverse(jacobian.cols(), values());
    for (Index k = 0; k < values(); ++k) inverse.col(k) = solved(qr, VectorXd::Unit(values(), k));

    VectorXd const shift = skew_shift(jacobian, inverse);
    std::vector<Parameter> all;
    for (Index k = 0; k < jacobian.cols(); ++k) {
      VectorXd const row = inverse.row(k) / norms[k];
      VectorXd const response = data_.transform.transpose().lazyProduct(row);
      all.push_back(
          {.value = k < inputs() ? energies_[k] : amplitudes_[k - inputs()] / norms[k],
           .error = qr.isInjective() ? row.norm() : std::numeric_limits<double>::infinity(),
           .cut_variance = row.cwiseAbs2().dot(data_.cut_share),
           .skew_shift = row.dot(shift),
           .response = {response.begin(), response.end()}});
    }
    return all;
  }

  Window::Whitened const& data_;
  Extras extras_;
  Index states_;
  VectorXd logs_, energies_, scales_, amplitudes_;
  MatrixXd basis_;
  Qr qr_;
};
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

Window::~Window() = default;

std::optional<WindowFit> Window::fit(Rows const& starts, Extras extras) const {
  Residuals residuals(*data_, static_cast<Index>(starts.front().size()), extras);
  VectorXd best;
  double lowest = 1e100;
  for (auto const& start : starts) {
    VectorXd logs(start.size());
    std::ranges::transform(start, logs.begin(), [](double energy) { return std::log(energy); });
    VectorXd values;
    residuals(logs, values);
    if (values.squaredNorm() < lowest) {
      lowest = values.squaredNorm();
      best = logs;
    }
  }
  if (best.size() == 0) return std::nullopt;
  Eigen::LevenbergMarquardt<Residuals> minimizer(residuals);
  // The first step changes an energy by a factor of at most about e.
  minimizer.setExternalScaling(true);
  minimizer.diag().setOnes(best.size());
  minimizer.setFactor(1 / std::max(best.norm(), 1e-3));
  minimizer.setFtol(1e-6);
  minimizer.setXtol(1e-13);
  minimizer.setMaxfev(60);
  minimizer.minimize(best);
  if (!best.allFinite()) return std::nullopt;
  return residuals.result(best);
}

double chi2_tail(double chi2, int dof) { return Eigen::numext::igammac(dof / 2.0, chi2 / 2); }
}  // namespace quarkloom::analysis
