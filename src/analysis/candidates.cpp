#include "analysis/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "analysis/averaging.hpp"
#include "analysis/checks.hpp"

namespace quarkloom::analysis {
namespace {
constexpr double default_svd_cut = 1e-9;
/// A fit whose criterion is this far above the best has a thousandth of its weight.
constexpr double negligible = 14;

/// What the criterion adds to chi^2: 1 for each parameter and, up to a constant, 2.5 for each time
/// left out. Akaike's 2 for both gives errors that are too large where few states suffice, and too
/// small where a further state hides in the noise.
double penalty(std::size_t points, int dof) {
  auto const count = static_cast<double>(points);
  return (count - dof) - 2.5 * count;
}

/// The times to fit. A covariance needs far more bins than times, so late ones are thinned out.
std::vector<std::size_t> chosen_points(std::size_t first, std::size_t end, int bins) {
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

std::vector<Extras> extras_of(Shape const& shape) {
  std::vector<Extras> all{{}};
  bool const thermal = shape.thermal != Thermal::none;
  if (shape.other_backward) all.push_back({.backward = true});
  if (thermal) all.push_back({.constant = true});
  if (thermal && shape.other_backward) all.push_back({true, true});
  return all;
}

std::vector<double> energies_of(WindowFit const& fit) {
  std::vector<double> energies;
  for (auto const& state : fit.states) energies.push_back(state.energy.value);
  if (fit.backward) energies.push_back(fit.backward->energy.value);
  return energies;
}

/// Starts with one more state, above or below those of a fit.
Rows starts_beyond(WindowFit const& fit) {
  Rows starts;
  double const low = fit.states.front().energy.value;
  double const high = fit.states.back().energy.value;
  for (double const energy : {low / 4, low * 0.7, high + 0.1, high + 0.3, high + 0.7, high + 1.5}) {
    auto& start = starts.emplace_back(energies_of(fit));
    start.insert(start.begin(), energy);
  }
  return starts;
}

double significance(Parameter const& parameter) {
  return std::abs(parameter.value) / parameter.error;
}

class Scan {
 public:
  Scan(Series const& series, Aim aim, Resampler const& resampler, Options const& options)
      : series_(series), aim_(aim), options_(options), bins_(resampler.bins()) {
    auto const rows = series.linearized();
    mean_ = binned(rows, static_cast<int>(rows.size())).front();
    deviations_ = binned(rows, resampler.bin_size());
    double const scale = resampler.widening() / std::sqrt(bins_ * (bins_ - 1));
    for (auto& row : deviations_) {
      for (std::size_t k = 0; k < row.size(); ++k) row[k] = scale * (row[k] - mean_[k]);
    }
  }

  /// Fits the windows that end with these points. Longer ones come first, and spare hopeless fits.
  void run(std::vector<std::size_t> points) {
    previous_.clear();
    while (points.size() >= 3 && can_matter(points.size(), static_cast<int>(points.size()) - 2)) {
      fit_window(points);
      if (options_.fit_start) break;
      points.erase(points.begin());
    }
  }

  Candidates take() {
    double const criterion = std::min(best_, best_positive_);
    // Where the data level off, short windows would still find some slope.
    if (best_flat_ + negligible < best_) return {{}, criterion};
    std::erase_if(found_,
                  [&](Candidate const& each) { return each.criterion > best_ + negligible; });
    return {std::move(found_), criterion};
  }

 private:
  [[nodiscard]] bool can_matter(std::size_t points, int dof) const {
    return dof > 0 && penalty(points, dof) < best_ + negligible;
  }

  [[nodiscard]] Rows deviations_at(std::vector<std::size_t> const& points) const {
    Rows rows(deviations_.size(), std::vector<double>(points.size()));
    for (std::size_t bin = 0; bin < rows.size(); ++bin) {
      for (std::size_t k = 0; k < points.size(); ++k) rows[bin][k] = deviations_[bin][points[k]];
    }
    return rows;
  }

  static Rows first_starts(Shape const& shape, std::vector<int> const& times,
                           std::vector<double> const& values, Extras extras) {
    Rows starts;
    for (std::size_t const last : {std::size_t{1}, times.size() / 2, times.size() - 1}) {
      double energy = effective_mass(shape, values[0] / values[last], times[0], times[last]);
      if (!(energy > 0)) energy = 0.1;
      if (!extras.backward) starts.push_back({energy});
      for (double const factor : {0.5, 1.1, 2.0}) {
        if (extras.backward) starts.push_back({energy, factor * energy});
      }
    }
    return starts;
  }

  void fit_window(std::vector<std::size_t> const& points) {
    std::vector<int> times;
    std::vector<double> values;
    for (auto const point : points) {
      times.push_back(series_.times()[point]);
      values.push_back(mean_[point]);
    }
    Window const window(series_.shape(), times, values, deviations_at(points),
                        options_.svd_cut.value_or(default_svd_cut));
    for (auto const extras : extras_of(series_.shape())) {
      auto starts = first_starts(series_.shape(), times, values, extras);
      for (int states = 1; states <= options_.exponentials.value_or(most_exponentials); ++states) {
        int const dof = static_cast<int>(points.size()) - 2 * states - extras.parameters();
        if (!can_matter(points.size(), dof)) break;
        auto& previous = previous_[{states, extras.parameters()}];
        if (!previous.empty()) starts.push_back(previous);
        auto const fit = window.fit(starts, extras);
        if (!fit) break;
        previous = energies_of(*fit);
        starts = starts_beyond(*fit);
        if (states == options_.exponentials.value_or(states)) consider(*fit, points, dof);
      }
    }
  }

  [[nodiscard]] FitTerm const* level_of(WindowFit const& fit, int first_time, int last_time) const {
    int const time = aim_.anchor.value_or(last_time);
    auto const size = [&](FitTerm const& term) {
      return std::abs(term.amplitude.value *
                      series_.shape().state(term.energy.value, time, first_time));
    };
    double total = 0;
    for (auto const& state : fit.states) total += size(state);
    for (auto const& state : fit.states) {
      if (size(state) >= least_share * total) return &state;
      // A faint lowest state is either the ground state or a wiggle of the noise.
      if (!aim_.anchor) return significance(state.amplitude) > 3 ? &state : nullptr;
    }
    return nullptr;
  }

  void consider(WindowFit const& fit, std::vector<std::size_t> const& points, int dof) {
    int const first_time = series_.times()[points.front()];
    int const last_time = series_.times()[points.back()];
    auto const* level = level_of(fit, first_time, last_time);
    if (level == nullptr || level->amplitude.value <= 0) return;
    if (level == &fit.states.back() && first_time < aim_.first_pure_time) return;

    // With an estimated covariance, chi^2 follows Hotelling's law. This maps it to the usual one.
    double const excess = fit.chi2 / (bins_ - 1);
    double const chi2 = (bins_ - 1 - dof / 2.0) * std::log1p(excess);
    double const widening = std::sqrt((1 + excess) * (bins_ - 1) / (bins_ - 1 - dof));
    double const criterion = chi2 + penalty(points.size(), dof);
    if (std::ranges::all_of(fit.states,
                            [](FitTerm const& term) { return term.amplitude.value > 0; }))
      best_positive_ = std::min(best_positive_, criterion);
    if (!(significance(level->energy) > 3 * widening)) {
      if (significance(level->amplitude) > 3 * widening)
        best_flat_ = std::min(best_flat_, criterion);
      return;
    }
    auto const is_fixed = [](FitTerm const& term) {
      return significance(term.amplitude) > 1 && significance(term.energy) > 1;
    };
    if (!std::ranges::all_of(fit.states, is_fixed) || (fit.backward && !is_fixed(*fit.backward)))
      return;

    found_.push_back({.summary = {.t_min = first_time,
                                  .t_max = last_time,
                                  .exponentials = static_cast<int>(fit.states.size()),
                                  .chi2 = fit.chi2,
                                  .dof = dof,
                                  .p_value = chi2_tail(chi2, dof),
                                  .energy = {level->energy.value + level->energy.skew_shift}},
                      .points = points,
                      .level = *level,
                      .criterion = criterion,
                      .widening = widening});
    best_ = std::min(best_, criterion);
  }

  Series const& series_;
  Aim aim_;
  Options const& options_;
  double bins_;
  std::vector<double> mean_;
  Rows deviations_;  // [bin][time], scaled so that their products sum to the covariance
  std::map<std::pair<int, int>, std::vector<double>>
      previous_;  // each model's energies in the last window
  std::vector<Candidate> found_;
  double best_ = std::numeric_limits<double>::infinity();
  double best_flat_ = best_;      // of the fits whose level is there but does not decay
  double best_positive_ = best_;  // of those whose states all have positive amplitudes
};
}  // namespace

Candidates candidate_fits(Series const& series, std::size_t usable, Aim aim,
                          Resampler const& resampler, Options const& options) {
  auto const& times = series.times();
  std::size_t const first =
      std::ranges::lower_bound(times, options.fit_start.value_or(0)) - times.begin();
  if (first + 3 > usable) return {};
  auto points = chosen_points(first, usable, resampler.bins());
  aim.first_pure_time =
      options.fit_start ? 0 : std::min(aim.first_pure_time, times[points[points.size() - 3]]);
  Scan scan(series, aim, resampler, options);
  // Earlier ends escape terms that are expected at late times and modelled only in part. Elsewhere
  // they would hide a missing period or vacuum term, and give a biased energy in place of none.
  bool const vary_end = !options.fit_start && (aim.anchor || series.shape().other_backward);
  for (; points.size() >= 3; points.resize(points.size() * 3 / 4)) {
    scan.run(points);
    if (!vary_end) break;
  }
  return scan.take();
}
}  // namespace quarkloom::analysis
