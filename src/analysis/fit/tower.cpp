#include "analysis/fit/tower.hpp"

#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/LevenbergMarquardt>

#include "analysis/fit/whitened.hpp"

namespace quarkloom::analysis {
namespace {
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index higher_states = 4;
// Widths of the priors on logarithms.
constexpr double energy_width = 0.7;
constexpr double amplitude_width = 1.5;

/// All parameters start at zero. Those without a prior come first: the logarithms of the level's
/// energy and amplitude, and the changes of the other terms' amplitudes. The others are in units of
/// their priors: each higher state's gap and amplitude, and the other terms' energies.
class TowerResiduals : public Eigen::DenseFunctor<double> {
 public:
  TowerResiduals(Whitened const& data, std::vector<FitTerm> guess, TowerPriors const& priors)
      : DenseFunctor(static_cast<int>(2 * (guess.size() + higher_states)),
                     static_cast<int>(data.times.size() + 2 * higher_states + guess.size() - 1)),
        data_(data),
        guess_(std::move(guess)),
        priors_(priors),
        unconstrained_(std::ssize(guess_) + 1) {}

  int operator()(VectorXd const& parameters, VectorXd& residuals) {
    evaluate(parameters);
    residuals.resize(values());
    residuals << model_ - data_.values, parameters.tail(inputs() - unconstrained_);
    if (!residuals.allFinite()) residuals.setConstant(1e100);
    return 0;
  }

  int df(VectorXd const& parameters, MatrixXd& jacobian) {
    evaluate(parameters);
    jacobian = jacobian_;
    return jacobian.allFinite() ? 0 : -1;
  }

  WindowFit result(VectorXd const& parameters) {
    VectorXd residuals;
    (*this)(parameters, residuals);
    fit_.chi2 = residuals.squaredNorm();
    auto& level = fit_.states.front();
    // These make the first two columns derivatives by the values, and not by their logarithms.
    jacobian_.col(0) /= level.energy.value;
    jacobian_.col(1) /= level.amplitude.value;
    auto all = data_.linearize(jacobian_, fit_.others);
    all[0].value = level.energy.value;
    all[1].value = level.amplitude.value;
    level = {TermKind::state, all[0], all[1]};
    return fit_;
  }

 private:
  void evaluate(VectorXd const& parameters) {
    Index const size = data_.values.size();
    fit_ = {};
    jacobian_.setZero(values(), inputs());
    jacobian_.bottomRightCorner(values() - size, values() - size).setIdentity();
    add_tower(parameters);
    for (Index k = 1; k < std::ssize(guess_); ++k) {
      auto term = guess_[k];
      Index const of_energy = unconstrained_ + 2 * higher_states + k - 1;
      double const freedom = term.kind == TermKind::thermal ? 0 : energy_width;
      double const energy = term.energy.value *= std::exp(freedom * parameters[of_energy]);
      VectorXd const column = term.amplitude.value * data_.term(term.kind, energy);
      term.amplitude.value *= 1 + parameters[1 + k];
      model_ += (1 + parameters[1 + k]) * column;
      jacobian_.col(1 + k).head(size) = column;
      jacobian_.col(of_energy).head(size) =
          term.amplitude.value * freedom * energy * data_.term(term.kind, energy, true);
      fit_.others.push_back(std::move(term));
    }
  }

  void add_tower(VectorXd const& parameters) {
    auto jacobian = jacobian_.topRows(data_.values.size());
    double const first = data_.times.front();
    double const lowest = guess_[0].energy.value * std::exp(parameters[0]);
    double const amplitude = guess_[0].amplitude.value * std::exp(parameters[1]);
    model_ = amplitude * data_.term(TermKind::state, lowest);
    jacobian.col(0) = amplitude * lowest * data_.term(TermKind::state, lowest, true);
    fit_.states.push_back({TermKind::state, {lowest}, {amplitude}});
    std::vector<double> gaps;
    double energy = lowest;
    for (Index state = 0; state < higher_states; ++state) {
      Index const of_gap = unconstrained_ + 2 * state;
      energy += gaps.emplace_back(priors_.gap * std::exp(energy_width * parameters[of_gap]));
      double const unit = amplitude * priors_.amplitude * std::exp((lowest - energy) * first);
      double const size = priors_.is_positive ? std::exp(amplitude_width * parameters[of_gap + 1])
                                              : parameters[of_gap + 1];
      VectorXd const column = unit * data_.term(TermKind::state, energy);
      VectorXd const slope = size * unit * data_.term(TermKind::state, energy, true);
      model_ += size * column;
      jacobian.col(0) += lowest * slope;
      jacobian.col(of_gap + 1) = (priors_.is_positive ? amplitude_width * size : 1) * column;
      for (Index below = 0; below <= state; ++below)
        jacobian.col(unconstrained_ + 2 * below) +=
            energy_width * gaps[below] * (slope - first * size * column);
      fit_.states.push_back({TermKind::state, {energy}, {size * unit}});
    }
    jacobian.col(1) = model_;
  }

  Whitened const& data_;
  std::vector<FitTerm> guess_;
  TowerPriors priors_;
  Index unconstrained_;
  WindowFit fit_;
  VectorXd model_;
  MatrixXd jacobian_;
};
}  // namespace

std::optional<WindowFit> fit_tower(Window const& window, std::span<FitTerm const> guess,
                                   int first_time, TowerPriors const& priors) {
  auto const& data = window.whitened();
  std::vector terms(guess.begin(), guess.end());
  for (auto& [kind, energy, amplitude] : terms) {
    if (kind != TermKind::backward)
      amplitude.value *= std::exp(energy.value * (first_time - data.times.front()));
  }
  TowerResiduals residuals(data, std::move(terms), priors);
  VectorXd parameters = VectorXd::Zero(residuals.inputs());
  Eigen::LevenbergMarquardt<TowerResiduals> minimizer(residuals);
  // Steps are measured in widths of the priors.
  minimizer.setExternalScaling(true);
  minimizer.diag().setOnes(parameters.size());
  minimizer.setFactor(1);
  minimizer.setFtol(1e-6);
  minimizer.setXtol(1e-13);
  minimizer.setMaxfev(400);
  minimizer.minimize(parameters);
  if (!parameters.allFinite()) return std::nullopt;
  auto fit = residuals.result(parameters);
  if (!std::isfinite(fit.chi2) || !std::isfinite(fit.states.front().energy.error))
    return std::nullopt;
  return fit;
}
}  // namespace quarkloom::analysis
