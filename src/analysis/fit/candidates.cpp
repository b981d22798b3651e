#include "analysis/fit/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "analysis/checks.hpp"
#include "analysis/fit/averaging.hpp"

namespace quarkloom::analysis {
namespace {
/// A fit whose criterion is this far above the best has a thousandth of its weight.
constexpr double negligible = 14;
constexpr int most_oscillating = 3;
/// A fit that is less likely says nothing, even of its higher states.
constexpr double least_sound_p_value = 1e-3;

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

}  // namespace quarkloom::analysis
