// analysis/fit/bins.hpp: cuts windows from a correlator's bins, and judges a fit to one.
#pragma once
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "analysis/fit/window.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
constexpr double default_svd_cut = 1e-9;

struct Candidate {
  ModelFit summary;                 // without weight and error
  std::vector<std::size_t> points;  // positions in the series' times
  FitTerm level;
  std::vector<FitTerm> terms;  // all, the level too
  double criterion = 0;        // the weight is proportional to exp(-criterion / 2)
  double widening = 1;         // of errors, since the fit's weights are themselves estimated
};

/// What the criterion adds to chi^2: 1 for each parameter and, up to a constant, 2.5 for each time
/// left out. Akaike's 2 for both gives errors that are too large where few states suffice, and too
/// small where a further state hides in the noise.
inline double penalty(std::size_t points, int dof) {
  auto const count = static_cast<double>(points);
  return (count - dof) - 2.5 * count;
}

/// The times to fit. A covariance needs far more bins than times, so late ones are thinned out.
inline std::vector<std::size_t> chosen_points(std::size_t first, std::size_t end, int bins) {
  auto const count =
      std::min<std::size_t>(end - first, std::clamp(bins * 2 / 5, std::min(bins - 2, 8), 32));
  auto const spare = static_cast<double>(end - first - count);
  std::vector<std::size_t> points;
  for (std::size_t k = 0; k < count; ++k) {
    double const along = static_cast<double>(k) / static_cast<double>(count - 1);
    points.push_back(first + k + std::lround(spare * along * std::sqrt(along)));
  }
  return points;
}

inline std::vector<FitTerm> terms_of(WindowFit const& fit) {
  auto terms = fit.states;
  terms.insert(terms.end(), fit.others.begin(), fit.others.end());
  return terms;
}

inline double significance(Parameter const& parameter) {
  return std::abs(parameter.value) / parameter.error;
}

/// A series' bins, from which windows are cut.
class Bins {
 public:
  Bins(Series const& series, Resampler const& resampler, Options const& options)
      : series_(series),
        svd_cut_(options.svd_cut.value_or(default_svd_cut)),
        count_(resampler.bins()),
        mean_(series.mean()),
        deviations_(binned(series.linearized(), resampler.bin_size())) {
    double const scale = resampler.widening() / std::sqrt(count_ * (count_ - 1));
    for (auto& row : deviations_) {
      for (std::size_t k = 0; k < row.size(); ++k) row[k] = scale * (row[k] - mean_[k]);
    }
  }

  template <class Value>
  static std::vector<Value> at(std::vector<Value> const& all, std::span<std::size_t const> points) {
    std::vector<Value> some(points.size());
    std::ranges::transform(points, some.begin(), [&](std::size_t point) { return all[point]; });
    return some;
  }

  [[nodiscard]] std::vector<double> const& mean() const { return mean_; }

  [[nodiscard]] Window window(std::span<std::size_t const> points) const {
    Rows rows;
    rows.reserve(deviations_.size());
    for (auto const& bin : deviations_) rows.push_back(at(bin, points));
    return {series_.shape(), at(series_.times(), points), at(mean_, points), rows, svd_cut_};
  }

  /// Without its terms.
  [[nodiscard]] Candidate assess(WindowFit const& fit, FitTerm const& level,
                                 std::vector<std::size_t> const& points, int dof) const {
    // With an estimated covariance, chi^2 follows Hotelling's law. This maps it to the usual one.
    double const excess = fit.chi2 / (count_ - 1);
    double const chi2 = (count_ - 1 - dof / 2.0) * std::log1p(excess);
    double const widening = std::sqrt((1 + excess) * (count_ - 1) / (count_ - 1 - dof));
    return {.summary = {.t_min = series_.times()[points.front()],
                        .t_max = series_.times()[points.back()],
                        .exponentials = static_cast<int>(fit.states.size()),
                        .oscillating = static_cast<int>(
                            std::ranges::count(fit.others, TermKind::oscillating, &FitTerm::kind)),
                        .chi2 = fit.chi2,
                        .dof = dof,
                        .p_value = chi2_tail(chi2, dof),
                        .energy = {level.energy.value + level.energy.skew_shift,
                                   widening * level.energy.error}},
            .points = points,
            .level = level,
            .criterion = chi2 + penalty(points.size(), dof),
            .widening = widening};
  }

 private:
  Series const& series_;
  double svd_cut_;
  double count_;
  std::vector<double> mean_;
  Rows deviations_;  // [bin][time], scaled so that their products sum to the covariance
};
}  // namespace quarkloom::analysis
