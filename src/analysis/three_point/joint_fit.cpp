#include "analysis/three_point/joint_fit.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <iterator>
#include <unsupported/Eigen/LevenbergMarquardt>

#include "analysis/fit/window.hpp"
#include "analysis/three_point/model.hpp"
#include "analysis/three_point/ratios.hpp"

namespace quarkloom::analysis {
namespace {
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int usual_states = 4;
constexpr double sound_p_value = 0.05;

constexpr double widest_spread = 2;
constexpr double least_spread = 0.005;

// An exactly conserved charge has no noise but its solver's.
constexpr double least_relative_error = 1e-6;

// The correlations may take up this share of the bins.
constexpr double share_of_bins = 1.0 / 3;

/// The values that are fitted: each end's ratios of successive times, and then the element's.
struct Selection {
  struct Step {
    bool at_sink;
    int early, late;
  };
  std::vector<Step> steps;
  std::vector<InsertionTime> times;
  std::vector<Observable> values;

  Selection(Element const& element, int margin) {
    for (auto const* side : {element.sink, element.source}) {
      auto const& all = side->values;
      for (auto early = all.lower_bound(margin);
           early != all.end() && std::next(early) != all.end(); ++early) {
        steps.push_back({side == element.sink, early->first, std::next(early)->first});
        values.push_back(times_power(std::next(early)->second, early->second, -1));
      }
      if (element.has_one_state()) break;
    }
    for (std::size_t k = 0; k < element.times.size(); ++k) {
      auto const [separation, insertion] = element.times[k];
      if (element.is_summed ? separation <= margin
                            : std::min(insertion, separation - insertion) < margin)
        continue;
      times.push_back(element.times[k]);
      values.push_back(element.values[k]);
    }
  }

  [[nodiscard]] VectorXd model(ThreePointModel::Values const& model) const {
    VectorXd result(std::ssize(values));
    Index k = 0;
    for (auto const [at_sink, early, late] : steps) {
      auto const& end = at_sink ? model.sink : model.source;
      result[k++] = std::exp(end.energy * (early - late)) * end.excess(late) / end.excess(early);
    }
    for (auto const time : times) result[k++] = model.three_point(time);
    return result;
  }
};

/// Takes the values to nearly independent ones. Few bins determine only the largest modes of their
/// correlations, so the others are raised to a floor.
struct Weights {
  MatrixXd transform;
  VectorXd shares;  // of each mode's variance, the part that is measured
  double bins = 0;

  Weights(Selection const& selection, Chain const& chain, std::optional<double> svd_cut) {
    Index const size = std::ssize(selection.values);
    MatrixXd deviations;
    VectorXd errors(size);
    for (Index k = 0; k < size; ++k) {
      auto const& value = selection.values[k];
      auto const own = column(binned(as_column(value.history), chain.bin_size), 0);
      bins = static_cast<double>(own.size());
      errors[k] = std::max(
          {chain.binned_error(value), least_relative_error * std::abs(value.value), 1e-300});
      deviations.resize(size, std::ssize(own));
      deviations.row(k) = Eigen::Map<VectorXd const>(own.data(), std::ssize(own)) * chain.widening /
                          (errors[k] * std::sqrt(bins * (bins - 1)));
    }
    MatrixXd correlation = deviations * deviations.transpose();
    correlation.diagonal().setOnes();
    Eigen::SelfAdjointEigenSolver<MatrixXd> const solver(correlation);
    VectorXd const variances = solver.eigenvalues().cwiseMax(0);
    double floor = std::max(svd_cut.value_or(0), 1e-10) * variances.maxCoeff();
    auto const measured = [&] { return VectorXd((variances / floor).cwiseMin(1)); };
    while (!svd_cut && measured().sum() > share_of_bins * bins) floor *= 1.2;
    shares = measured();
    transform = variances.cwiseMax(floor).cwiseSqrt().cwiseInverse().asDiagonal() *
                solver.eigenvectors().transpose() * errors.cwiseInverse().asDiagonal();
  }
};

class JointResiduals : public Eigen::DenseFunctor<double> {
 public:
  JointResiduals(ThreePointModel const& model, Selection const& selection,
                 MatrixXd const& transform)
      : DenseFunctor(static_cast<int>(model.size()),
                     static_cast<int>(model.size() + selection.values.size())),
        model_(&model),
        selection_(&selection),
        transform_(&transform),
        data_(std::ssize(selection.values)) {
    for (Index k = 0; k < data_.size(); ++k) data_[k] = selection.values[k].value;
  }

  [[nodiscard]] ThreePointModel::Values model_at(VectorXd const& parameters) const {
    return model_->at({parameters.data(), model_->size()});
  }

  int operator()(VectorXd const& parameters, VectorXd& residuals) const {
    residuals.resize(values());
    residuals << trust * (*transform_ * (selection_->model(model_at(parameters)) - data_)),
        parameters;
    if (!residuals.allFinite()) residuals.setConstant(1e100);
    return 0;
  }

  int df(VectorXd parameters, MatrixXd& jacobian) const {
    constexpr double step = 1e-7;
    VectorXd const centre = selection_->model(model_at(parameters));
    MatrixXd slopes(data_.size(), inputs());
    for (Index k = 0; k < inputs(); ++k) {
      parameters[k] += step;
      slopes.col(k) = (selection_->model(model_at(parameters)) - centre) / step;
      parameters[k] -= step;
    }
    jacobian.resize(values(), inputs());
    jacobian << trust * (*transform_ * slopes), MatrixXd::Identity(inputs(), inputs());
    return jacobian.allFinite() ? 0 : -1;
  }

  double trust = 1;  // in the data, against the priors

 private:
  ThreePointModel const* model_;
  Selection const* selection_;
  MatrixXd const* transform_;
  VectorXd data_;
};

void minimise(JointResiduals& residuals, VectorXd& parameters) {
  Eigen::LevenbergMarquardt<JointResiduals> solver(residuals);
  solver.setMaxfev(residuals.trust < 1 ? 40 : 300);
  solver.setFtol(1e-5);
  solver.minimize(parameters);
}

/// Precise data have many false minima, so they are let in by stages, starting from the priors.
VectorXd first_guess(JointResiduals& residuals) {
  VectorXd parameters = VectorXd::Zero(residuals.inputs());
  VectorXd start;
  residuals(parameters, start);
  for (residuals.trust = 100 / start.norm(); residuals.trust < 1; residuals.trust *= 10)
    minimise(residuals, parameters);
  residuals.trust = 1;
  return parameters;
}

struct JointFit {
  JointFitSummary summary;
  ThreePointModel::Values model;
  Observable value;
  double prior_error = 0;
  double log_evidence = 0;
};

JointFit assess(JointResiduals const& residuals, VectorXd const& best, Selection const& selection,
                Weights const& weights) {
  JointFit fit{.model = residuals.model_at(best)};
  VectorXd left;
  MatrixXd jacobian;
  residuals(best, left);
  residuals.df(best, jacobian);

  Index const size = weights.shares.size();
  Eigen::LDLT<MatrixXd> const curvature(jacobian.transpose() * jacobian);
  MatrixXd const inverse = curvature.solve(jacobian.transpose());
  // The element is a multiple of one parameter.
  auto const own = static_cast<Index>(fit.model.first_element);
  VectorXd const response =
      inverse.row(own) * residuals.model_at(VectorXd::Unit(best.size(), own)).elements[0];
  VectorXd const leverage = (jacobian * inverse).diagonal();
  double const free = (1 - leverage.head(size).array()).matrix().dot(weights.shares);

  // Weights from the same bins as the values make the fit seem better than it is.
  double const widening = (weights.bins - 1) / std::max(weights.bins - 2 - free, 1.0);
  auto& summary = fit.summary;
  summary.chi2 = left.squaredNorm();
  summary.expected_chi2 =
      std::max(widening * free + (1 - leverage.tail(best.size()).array()).sum(), 1.0);
  int const dof = static_cast<int>(std::ceil(summary.expected_chi2 / widening / widening));
  summary.p_value = chi2_tail(summary.chi2 * dof / summary.expected_chi2, dof);
  fit.log_evidence = -(summary.chi2 + curvature.vectorD().array().log().sum()) / 2;

  VectorXd const by_value = weights.transform.transpose() * response.head(size);
  for (Index k = 0; k < size; ++k) fit.value.add(widening * by_value[k], selection.values[k]);
  fit.value.value = fit.model.elements[0];
  fit.prior_error =
      std::hypot(response.tail(best.size()).norm(), least_relative_error * fit.value.value);
  return fit;
}

/// Nothing says beforehand how far the higher states' elements spread, so fits with several spreads
/// are averaged by their evidence. The model and the summary are those of the likeliest.
std::optional<JointFit> fit_selection(ThreePointModel model, Selection const& selection,
                                      Weights const& weights) {
  JointResiduals residuals(model, selection, weights.transform);
  model.spread = widest_spread;
  VectorXd parameters = first_guess(residuals);
  std::vector<JointFit> fits;
  for (; model.spread > least_spread; model.spread /= 2) {
    minimise(residuals, parameters);
    auto fit = assess(residuals, parameters, selection, weights);
    if (!std::isfinite(fit.log_evidence + fit.prior_error + fit.summary.p_value)) break;
    fits.push_back(std::move(fit));
    if (fits.back().log_evidence <
        std::ranges::max_element(fits, {}, &JointFit::log_evidence)->log_evidence - 4)
      break;
    parameters.segment(fits.back().model.first_element + 1,
                       fits.back().model.elements.size() - 1) *= 2;
  }
  if (fits.empty()) return {};
  JointFit mean = *std::ranges::max_element(fits, {}, &JointFit::log_evidence);
  auto const weight_of = [&](JointFit const& fit) {
    return std::exp(fit.log_evidence - mean.log_evidence);
  };
  double total = 0;
  for (auto const& fit : fits) total += weight_of(fit);
  mean.value = {};
  for (auto const& fit : fits) mean.value.add(weight_of(fit) / total, fit.value);
  double variance = 0;
  for (auto const& fit : fits)
    variance += weight_of(fit) / total *
                (std::pow(fit.prior_error, 2) + std::pow(fit.value.value - mean.value.value, 2));
  mean.prior_error = std::sqrt(variance);
  return mean;
}

/// The largest ratio, or slope of their sum, that stands out of its noise; or else that noise.
double scale_of(Element const& element, MatrixElement const& result) {
  std::vector<Point> points = result.slopes;
  if (!result.ratios.empty()) points.clear();
  for (auto const& curve : result.ratios)
    points.insert(points.end(), curve.points.begin(), curve.points.end());
  for (std::size_t k = 0; points.empty() && k < element.values.size(); ++k) {
    auto const [value, error] = element.chain.estimate(element.values[k]);
    double const terms = element.is_summed ? std::max(1, element.times[k].separation) : 1;
    if (k + 1 == element.values.size() || std::abs(value) > 3 * error)
      points.push_back({0, value / terms, error / terms});
  }
  double scale = 3 * std::ranges::min(points, {}, &Point::error).error;
  for (auto const& point : points) scale = std::max(scale, std::abs(point.value) - 2 * point.error);
  return scale;
}
}  // namespace

bool fit_jointly(Element const& element, Options const& options, MatrixElement& result) {
  if (element.times.empty()) return false;
  int const states = options.exponentials.value_or(usual_states);
  ThreePointModel const model(element, states, scale_of(element, result));
  auto const name = fmt::format("{}: {} {} {} {}", result.correlator, result.sink, result.current,
                                result.source, result.is_imaginary);
  std::optional<JointFit> best;
  // The longest window that fits, as for a level with priors.
  for (int margin = std::max(1, options.fit_start.value_or(options.t_min.value_or(1)));; ++margin) {
    Selection const selection(element, margin);
    if (selection.times.size() < (best || element.is_summed ? 3U : 1U) || selection.steps.empty())
      break;
    auto fit = fit_selection(model, selection, Weights(selection, element.chain, options.svd_cut));
    if (!fit) continue;
    fit->summary.margin = margin;
    fit->summary.states = states;
    if (!best || fit->summary.p_value >= best->summary.p_value) best = std::move(fit);
    if (best->summary.p_value >= sound_p_value || options.fit_start) break;
  }
  if (!best) return false;
  result.fit = best->summary;
  best->value.systematic[name] = best->prior_error;
  bool const is_poor = result.fit.p_value < sound_p_value;
  result.observable = best->value.mapped(
      best->value.value, is_poor ? std::sqrt(result.fit.chi2 / result.fit.expected_chi2) : 1);
  for (auto& curve : result.ratios) {
    for (auto const& point : curve.points) {
      InsertionTime const time{curve.separation, point.time};
      if (std::min(point.time, curve.separation - point.time) < best->summary.margin) continue;
      curve.model.push_back(
          {point.time, best->model.three_point(time) *
                           ratio_factor(element, time).value_or(Observable{}).value});
    }
  }
  return true;
}
}  // namespace quarkloom::analysis
