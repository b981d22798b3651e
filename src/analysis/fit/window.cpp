#include "analysis/fit/window.hpp"

#include <algorithm>
#include <unsupported/Eigen/LevenbergMarquardt>
#include <unsupported/Eigen/SpecialFunctions>

#include "analysis/fit/whitened.hpp"

namespace quarkloom::analysis {
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace {
using Qr = Eigen::ColPivHouseholderQR<MatrixXd>;

/// The residuals as a function of the energies' logarithms. The amplitudes enter linearly and are
/// solved for at each step, which needs no guess for them and converges from further away.
class Residuals : public Eigen::DenseFunctor<double> {
 public:
  Residuals(Whitened const& data, Index energies, Extras extras)
      : DenseFunctor(static_cast<int>(energies), static_cast<int>(data.times.size())),
        data_(data),
        terms_(energies - extras.oscillating - (extras.backward ? 1 : 0)) {
    terms_.insert(terms_.end(), extras.oscillating, {TermKind::oscillating});
    if (extras.backward) terms_.push_back({TermKind::backward});
    auto const& known = data.shape.thermal_energies;
    for (int k = 0; k < extras.thermal; ++k) {
      auto const [value, error] = known.empty() ? Estimate{} : known[k];
      terms_.push_back({TermKind::thermal, {value, error}});
    }
  }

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
      jacobian.col(k) = (jacobian.col(k) - basis_.lazyProduct(along)) * terms_[k].energy.value;
    }
    return jacobian.allFinite() ? 0 : -1;
  }

  WindowFit result(VectorXd const& logs) {
    VectorXd residuals;
    (*this)(logs, residuals);
    WindowFit fit{.chi2 = residuals.squaredNorm()};
    MatrixXd jacobian(values(), inputs() + basis_.cols());
    jacobian << slopes(), basis_ * scales_.asDiagonal();
    auto all = data_.linearize(std::move(jacobian), terms_);
    for (Index k = 0; auto term : terms_) {
      all[inputs() + k].value = term.amplitude.value;
      term.amplitude = std::move(all[inputs() + k]);
      if (k < inputs()) {
        all[k].value = term.energy.value;
        term.energy = std::move(all[k]);
      }
      (term.kind == TermKind::state ? fit.states : fit.others).push_back(std::move(term));
      ++k;
    }
    std::ranges::sort(fit.states, {}, [](FitTerm const& term) { return term.energy.value; });
    return fit;
  }

 private:
  static VectorXd solved(Qr const& qr, VectorXd const& right) { return qr.solve(right); }

  void solve_at(VectorXd const& logs) {
    if (logs_.size() > 0 && logs == logs_) return;
    logs_ = logs;
    basis_.resize(values(), std::ssize(terms_));
    for (Index k = 0; k < basis_.cols(); ++k) {
      if (k < inputs()) terms_[k].energy.value = std::exp(std::clamp(logs[k], -25.0, 4.0));
      basis_.col(k) = data_.term(terms_[k].kind, terms_[k].energy.value);
    }
    // Unit columns, or the decomposition would take a small term for none.
    scales_ = basis_.colwise().norm();
    for (Index k = 0; k < basis_.cols(); ++k) basis_.col(k) /= scales_[k];
    qr_.compute(basis_);
    amplitudes_ = solved(qr_, data_.values);
    for (Index k = 0; k < basis_.cols(); ++k)
      terms_[k].amplitude.value = amplitudes_[k] / scales_[k];
  }

  [[nodiscard]] MatrixXd slopes() const {
    MatrixXd result(values(), inputs());
    for (Index k = 0; k < inputs(); ++k) {
      auto const& [kind, energy, amplitude] = terms_[k];
      result.col(k) = amplitude.value * data_.term(kind, energy.value, true);
    }
    return result;
  }

  Whitened const& data_;
  std::vector<FitTerm> terms_;  // those with a free energy come first
  VectorXd logs_, scales_, amplitudes_;
  MatrixXd basis_;
  Qr qr_;
};
}  // namespace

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
