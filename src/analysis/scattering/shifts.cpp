#include "analysis/scattering/shifts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/scattering/singles.hpp"

namespace quarkloom::analysis {
namespace {
/// Excited hadrons interact otherwise than those in the ground state, by a few per cent in the
/// amplitude. So this part of their excitations is taken to be left in any ratio.
constexpr double uncancelled = 0.025;

/// The ratio times the singles' ground states, to first order in its fluctuations. That has the
/// time dependence of the series, and its energy fluctuates as the shift does.
Series ratio_of(Series const& series, std::vector<Single const*> const& singles,
                Resampler const& resampler) {
  auto times = series.times();
  for (auto const* single : singles) {
    auto const& own = single->series->times();
    // A quotient is linear only in small changes of its denominator.
    auto const clear = usable_times(single->series->resampled(resampler), resampler, 5);
    times.erase(std::ranges::mismatch(times, std::span(own).first(clear)).in1, times.end());
  }
  auto const mean = series.mean();
  auto rows = series.linearized();
  std::vector<double> factors(times.size(), 1);
  for (auto const* single : singles) {
    auto const own_mean = single->series->mean();
    auto const own_rows = single->series->linearized();
    for (std::size_t k = 0; k < times.size(); ++k) {
      factors[k] *= single->level.amplitude *
                    single->series->shape().state(single->level.energy.value, times[k], 0) /
                    own_mean[k];
      for (std::size_t config = 0; config < rows.size(); ++config)
        rows[config][k] -= mean[k] * (own_rows[config][k] / own_mean[k] - 1);
    }
  }
  for (auto& row : rows) {
    row.resize(times.size());
    for (std::size_t k = 0; k < times.size(); ++k) row[k] *= factors[k];
  }
  return {series.name() + ", by its ratio", series.shape(), std::move(times), std::move(rows)};
}

std::optional<Excitation> remainder_of(std::vector<Single const*> const& singles) {
  std::optional<Excitation> all;
  for (auto const* single : singles) {
    auto const& own = single->level.excitation;
    if (!own) continue;
    if (!all) all = {own->gap, 0};
    all->gap = std::min(all->gap, own->gap);
    all->amplitude += uncancelled * std::abs(own->amplitude);
  }
  return all;
}

Observable difference(Observable first, Observable const& second) {
  first.add(-1, second);
  return first;
}
}  // namespace

void find_shift(Data const& data, Series const& series, Aim aim, Setting const& setting,
                Level& level) {
  auto const& [resampler, chain, options, all_singles] = setting;
  auto free = free_level(data, level.leading, all_singles);
  if (!free) return;
  free->energy = chain.estimate(free->observable);
  auto& interaction = level.interaction.emplace(
      Interaction{.free = *free, .direct = chain.estimate(level.observable)});

  auto const singles = singles_of(data, level.leading, all_singles);
  auto const ratio = ratio_of(series, singles, resampler);
  auto const resampled = ratio.resampled(resampler);
  aim.remainder = remainder_of(singles);
  auto average = average_fits(ratio, resampled, aim, resampler, options);
  if (average.verdict != Verdict::found) return;
  auto& fitted = average.level;
  name_sources(data.name, fitted.observable);
  auto shift = fitted.observable;
  shift.value -= free->observable.value;
  double const shift_error = chain.estimate(shift).error;
  if (shift_error > chain.estimate(difference(level.observable, free->observable)).error) return;

  auto const energy = shift.add(1, free->observable);
  // A level that is not these hadrons shares no noise with them, and the ratio only adds theirs.
  double const direct_error = interaction.direct.error;
  if (shift_error > direct_error / 2 && chain.estimate(energy).error > 1.5 * direct_error) return;
  auto const disagreement = chain.estimate(difference(energy, level.observable));
  if (std::abs(disagreement.value) > resampler.threshold(2) * disagreement.error) {
    interaction.contradicted = chain.estimate(energy);
    level.observable.systematic[fmt::format("{}: ratio of {}", data.name, series.name())] =
        disagreement.value;
    return;
  }
  interaction.ratio = curve_of(ratio.name(), ratio.shape(), ratio.times(), resampled, resampler);
  level.observable = energy;
  level.models = std::move(fitted.models);
  level.by_start = std::move(fitted.by_start);
  level.model_mass = std::move(fitted.model_mass);
  level.log_response = std::move(fitted.log_response);
}

void set_errors(Chain const& chain, Level& level) {
  level.statistical_error = chain.statistical_error(level.observable);
  level.model_error = level.observable.systematic_error();
  level.energy = {level.observable.value, std::hypot(level.statistical_error, level.model_error)};
  if (auto& interaction = level.interaction)
    interaction->shift = chain.estimate(difference(level.observable, interaction->free.observable));
}

void name_sources(std::string const& correlator, Observable& observable) {
  std::map<std::string, double> named;
  for (auto const& [source, error] : observable.systematic)
    named[fmt::format("{}: fit of {}", correlator, source)] = error;
  observable.systematic = std::move(named);
}
}  // namespace quarkloom::analysis
