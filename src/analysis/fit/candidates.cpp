#include "analysis/fit/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "analysis/checks.hpp"
#include "analysis/fit/averaging.hpp"

namespace quarkloom::analysis {
namespace {
constexpr double default_svd_cut = 1e-9;
/// A fit whose criterion is this far above the best has a thousandth of its weight.
constexpr double negligible = 14;
constexpr int most_oscillating = 3;
/// A fit that is less likely says nothing, even of its higher states.
constexpr double least_sound_p_value = 1e-3;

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

/// Those with fewer oscillating states come first, and give the others their start.
std::vector<Extras> extras_of(Shape const& shape) {
  int const thermal =
      shape.thermal == Thermal::none ? 0 : std::max<int>(1, std::ssize(shape.thermal_energies));
  std::vector<Extras> all;
  for (int oscillating = 0; oscillating <= (shape.oscillates ? most_oscillating : 0);
       ++oscillating) {
    for (int count = 0; count <= thermal; ++count) {
      all.push_back({oscillating, false, count});
      if (shape.other_backward) all.push_back({oscillating, true, count});
    }
  }
  return all;
}

std::vector<FitTerm> terms_of(WindowFit const& fit) {
  auto terms = fit.states;
  terms.insert(terms.end(), fit.others.begin(), fit.others.end());
  return terms;
}

std::vector<double> energies_of(WindowFit const& fit) {
  std::vector<double> energies;
  for (auto const* terms : {&fit.states, &fit.others}) {
    for (auto const& term : *terms) {
      if (term.kind != TermKind::thermal) energies.push_back(term.energy.value);
    }
  }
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

class Scan {
 public:
  Scan(Series const& series, Aim aim, Resampler const& resampler, Options const& options)
      : series_(series), aim_(aim), options_(options), bins_(series, resampler, options) {}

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
    Candidates result{.criterion = criterion, .excitation = excitation_};
    int const end = found_.empty() ? 0 : found_.front().summary.t_max;
    for (auto& each : found_) {
      if (each.summary.t_max == end && each.summary.p_value > least_sound_p_value)
        result.by_start.push_back(each.summary);
      if (each.criterion <= best_ + negligible) result.fits.push_back(std::move(each));
    }
    return result;
  }

 private:
  [[nodiscard]] bool can_matter(std::size_t points, int dof) const {
    return dof > 0 && penalty(points, dof) < best_ + negligible;
  }

  [[nodiscard]] Rows first_starts(std::vector<std::size_t> const& points, Extras extras) const {
    auto const times = Bins::at(series_.times(), points);
    auto const values = Bins::at(bins_.mean(), points);
    Rows starts;
    for (std::size_t const last : {std::size_t{1}, times.size() / 2, times.size() - 1}) {
      double energy =
          effective_mass(series_.shape(), values[0] / values[last], times[0], times[last]);
      if (!(energy > 0)) energy = 0.1;
      for (double const factor : {0.5, 1.1, 2.0}) {
        auto& start = starts.emplace_back(1, energy);
        for (int k = 0; k < extras.oscillating; ++k) start.push_back(factor * energy + 0.5 * k);
        if (extras.backward) start.push_back(factor * energy);
        if (start.size() == 1) break;
      }
    }
    return starts;
  }

  /// From this model's last fit, and from that with one oscillating state less.
  void add_earlier_starts(int states, Extras extras, Rows& starts) const {
    if (previous_.contains({states, extras})) starts.push_back(previous_.at({states, extras}));
    --extras.oscillating;
    if (!previous_.contains({states, extras})) return;
    for (double const gap : {0.1, 0.3, 0.6, 1.2}) {
      auto& start = starts.emplace_back(previous_.at({states, extras}));
      auto const last = start.begin() + states + extras.oscillating - 1;
      start.insert(last + 1, (extras.oscillating > 0 ? *last : std::ranges::min(start)) + gap);
    }
  }

  void fit_window(std::vector<std::size_t> const& points) {
    Window const window = bins_.window(points);
    for (auto const extras : extras_of(series_.shape())) {
      auto starts = first_starts(points, extras);
      for (int states = 1; states <= options_.exponentials.value_or(most_exponentials); ++states) {
        int const dof = static_cast<int>(points.size()) - 2 * states - extras.parameters();
        if (!can_matter(points.size(), dof)) break;
        add_earlier_starts(states, extras, starts);
        auto const fit = window.fit(starts, extras);
        if (!fit) break;
        previous_[{states, extras}] = energies_of(*fit);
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
      if (aim_.is_lowest) return nullptr;
      if (!aim_.anchor) return significance(state.amplitude) > 3 ? &state : nullptr;
    }
    return nullptr;
  }

  void note_excitation(Candidate const& fit, FitTerm const& next) {
    if (fit.criterion > best_excited_ || fit.summary.p_value < least_sound_p_value) return;
    double const gap = next.energy.value - fit.level.energy.value;
    excitation_ = {
        gap, next.amplitude.value / fit.level.amplitude.value * std::exp(gap * fit.summary.t_min)};
    best_excited_ = fit.criterion;
  }

  void consider(WindowFit const& fit, std::vector<std::size_t> const& points, int dof) {
    int const first_time = series_.times()[points.front()];
    int const last_time = series_.times()[points.back()];
    auto const* level = level_of(fit, first_time, last_time);
    if (level == nullptr || level->amplitude.value <= 0) return;
    if (level == &fit.states.back() && first_time < aim_.first_pure_time) return;

    auto candidate = bins_.assess(fit, *level, points, dof);
    double const criterion = candidate.criterion;
    double const widening = candidate.widening;
    if (std::ranges::all_of(fit.states,
                            [](FitTerm const& term) { return term.amplitude.value > 0; }))
      best_positive_ = std::min(best_positive_, criterion);
    if (!(significance(level->energy) > 3 * widening)) {
      if (significance(level->amplitude) > 3 * widening)
        best_flat_ = std::min(best_flat_, criterion);
      return;
    }
    auto const is_fixed = [](FitTerm const& term) {
      return term.kind == TermKind::thermal ||
             (significance(term.amplitude) > 1 && significance(term.energy) > 1);
    };
    if (!std::ranges::all_of(fit.states, is_fixed) || !std::ranges::all_of(fit.others, is_fixed))
      return;

    if (level != &fit.states.back()) note_excitation(candidate, level[1]);
    candidate.terms = terms_of(fit);
    found_.push_back(std::move(candidate));
    best_ = std::min(best_, criterion);
  }

  Series const& series_;
  Aim aim_;
  Options const& options_;
  Bins bins_;
  /// Each model's energies in the last window.
  std::map<std::pair<int, Extras>, std::vector<double>> previous_;
  std::optional<Excitation> excitation_;
  std::vector<Candidate> found_;
  double best_ = std::numeric_limits<double>::infinity();
  double best_flat_ = best_;      // of the fits whose level is there but does not decay
  double best_positive_ = best_;  // of those whose states all have positive amplitudes
  double best_excited_ = best_;   // of those with a state above the level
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

std::optional<Candidate> constrained_fit(Series const& series, Candidate const& best,
                                         TowerPriors const& priors, Resampler const& resampler,
                                         Options const& options) {
  Bins const bins(series, resampler, options);
  std::vector guess{best.level};
  std::ranges::copy_if(best.terms, std::back_inserter(guess), [&](FitTerm const& term) {
    return term.kind != TermKind::state || term.energy.value < best.level.energy.value;
  });
  auto points = chosen_points(0, best.points.back() + 1, resampler.bins());
  for (; points.size() >= guess.size() + 2 && points.front() <= best.points.front();
       points.erase(points.begin())) {
    auto const fit = fit_tower(bins.window(points), guess, best.summary.t_min, priors);
    if (!fit) continue;
    // Each prior makes up for its parameter.
    int const dof = static_cast<int>(points.size() - guess.size()) - 1;
    auto candidate = bins.assess(*fit, fit->states.front(), points, dof);
    if (candidate.summary.p_value < std::min(0.05, best.summary.p_value / 2)) continue;
    if (!(significance(candidate.level.energy) > 3 * candidate.widening)) break;
    candidate.summary.is_constrained = true;
    candidate.terms = terms_of(*fit);
    return candidate;
  }
  return {};
}
}  // namespace quarkloom::analysis
