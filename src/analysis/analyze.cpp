#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/autocorrelation.hpp"
#include "analysis/checks.hpp"
#include "analysis/flags.hpp"
#include "analysis/lanczos.hpp"
#include "analysis/notation.hpp"
#include "analysis/pivot.hpp"
#include "analysis/results.hpp"
#include "analysis/scattering/singles.hpp"
#include "analysis/signs.hpp"
#include "analysis/smoothing.hpp"
#include "analysis/spectrum.hpp"
#include "analysis/thermal.hpp"
#include "core/error.hpp"

namespace quarkloom::analysis {
namespace {
std::vector<Series> elements_of(Folded const& folded, bool diagonal) {
  std::vector<Series> elements;
  for (std::size_t sink = 0; sink < folded.data.sinks.size(); ++sink) {
    for (std::size_t source = 0; source < folded.data.sources.size(); ++source) {
      if (diagonal && sink != source) continue;
      elements.push_back(Series::element(folded.shape(sink, source), folded.data, sink, source));
    }
  }
  return elements;
}

Resampler measure_statistics(Data const& data, std::vector<Series> const& elements,
                             Options const& options, Results& results) {
  auto const configs = static_cast<int>(data.configs.size());
  auto const binning = choose_binning(elements, data.configs, options.bin_size);
  double const independent = configs / (2 * binning.time.value);
  Resampler resampler(configs, binning.bin_size, options, options.bin_size ? 1 : binning.widening,
                      data.weights);
  results.statistics = {configs,
                        binning.time,
                        binning.bin_size,
                        resampler.bins(),
                        options.resampling,
                        resampler.resamples(),
                        !data.sink_one_points.empty()};
  results.chain = {positions_of(data.configs), binning.bin_size, resampler.widening(),
                   options.bin_size.has_value()};
  if (binning.widening > 1.1) {
    results.notes.push_back(
        fmt::format("Bins of {} are short for an autocorrelation time of {:.1f}, so errors {} by a "
                    "factor of {:.2f}.",
                    binning.bin_size, binning.time.value,
                    options.bin_size ? "are too small" : "were widened", binning.widening));
  }
  if (!data.weights.empty()) {
    double const squares =
        std::inner_product(data.weights.begin(), data.weights.end(), data.weights.begin(), 0.0);
    results.notes.push_back(
        fmt::format("Reweighted: the weights leave {:.0f} effective configurations of {}.",
                    1.0 * configs * configs / squares, configs));
  }
  if (independent < 20) {
    results.notes.push_back(
        fmt::format("With about {:.0f} independent samples, the errors are themselves uncertain by "
                    "{:.0f}% or more.",
                    independent, 100 / std::sqrt(2 * independent)));
  }
  return resampler;
}

void refuse_short_chain(Data const& data, Statistics const& statistics) {
  double const time = statistics.autocorrelation_time.value;
  if (statistics.configs / (2 * time) >= 4) return;
  throw InputError(
      {data.name,
       fmt::format("too few independent samples: the autocorrelation time is at least {:.1f} of "
                   "{} configurations",
                   time, statistics.configs),
       "lengthen the Markov chain, and leave out configurations from before it thermalised"});
}

/// A backward state that the model does not hold would bias every fit.
void refuse_rise(Data const& data, Curve const& curve, Shape const& shape,
                 Resampler const& resampler) {
  auto const& points = curve.correlator;
  if (shape.other_backward || points.empty()) return;
  auto const& last = points.back();
  bool fell = false;
  for (auto const& point : points) {
    auto const exceeds = [&](Point const& other) {
      return std::abs(other.value) - std::abs(point.value) >
             resampler.threshold(4) * std::hypot(other.error, point.error);
    };
    fell = fell || exceeds(points.front());
    // Where an element changes its sign, it rises again only for a while.
    bool const still_rising = std::abs(last.value) > std::abs(points[points.size() - 2].value);
    if (!fell || !exceeds(last) || !still_rising) continue;
    throw InputError(
        {data.name,
         fmt::format("{} rises again towards separation {}, as if it propagated backward",
                     curve.name, last.time),
         "give the lattice's time extent as --period, or stop earlier with --t-max"});
  }
}

Series fit_levels(Folded const& folded, std::vector<Series> const& elements, Setting const& setting,
                  Results& results) {
  auto const& data = folded.data;
  if (data.sinks != data.sources || data.sinks.size() == 1)
    return fit_elements(data, elements, setting, results);
  if (is_hermitian(data, setting.resampler)) return fit_matrix(folded, setting, results);
  return fit_elements(data, elements_of(folded, false), setting, results);
}

void judge_fits(Results& results) {
  for (std::size_t k = 0; k < results.fit.size(); ++k) {
    // Two exponentials have four parameters, and need one more value to be tested.
    if (auto& level = results.fit[k]; level.times_with_signal < 5 && !level.is_upper_bound) {
      level.is_upper_bound = true;
      results.notes.push_back(
          fmt::format("Level {} has a signal at only {} separations, too few to rule out higher "
                      "states, so take it as an upper bound.",
                      k, level.times_with_signal));
    }
    auto const& level = results.fit[k];
    auto const note = [&](std::string const& text) {
      results.notes.push_back(fmt::format("Level {} {}.", k, text));
    };
    auto const& best = level.models.front();
    if (best.p_value < 0.01)
      note(fmt::format("has a best fit that is poor (p = {:.1g}), so its error may be too small",
                       best.p_value));
    if (best.oscillating > 0)
      note("was fitted beside oscillating states, as staggered quarks give");
    if (double const factor =
            level.statistical_error / results.chain.binned_error(level.observable);
        factor > 1.5)
      note(fmt::format(
          "has a slow mode in its history, which raises its statistical error {:.1f} times",
          factor));
    if (level.interaction && level.interaction->contradicted) {
      note(fmt::format(
          "is {} by its ratio to the single hadrons, but {} by itself. The ratio's plateau may be "
          "false, so the error covers both",
          with_error(*level.interaction->contradicted), with_error(level.interaction->direct)));
    }
  }
}

void add_lanczos(Series const& series, Resampler const& resampler, Options const& options,
                 Results& results) {
  if (series.shape().thermal != Thermal::none) {
    results.notes.emplace_back("Lanczos cannot tell thermal terms from states, so it was not run.");
    return;
  }
  auto const& times = series.times();
  auto const count = consecutive_times(times);
  if (count < 4) {
    results.notes.emplace_back(
        "Lanczos needs four consecutive separations at the start, so it was not run.");
    return;
  }
  auto const bins = binned(series.rows(), resampler.bin_size());
  auto const mean_of = [&](std::span<std::size_t const> drawn) {
    auto mean = series.connected(resampler.mean_of_bins(bins, drawn));
    mean.resize(count);
    return mean;
  };
  auto const found = lanczos(mean_of, bins.size(),
                             {.first_time = times[0],
                              .period = series.shape().period,
                              .mirror = series.shape().mirror,
                              .seed = options.seed,
                              .threads = options.threads});
  auto const levels_of = [&](std::vector<LanczosState> const& states) {
    std::vector<LanczosLevel> levels;
    for (auto const& state : states) {
      auto& level = levels.emplace_back(
          LanczosLevel{.energy = {state.energy, state.energy_error * resampler.widening()},
                       .share = state.share});
      if (std::isfinite(state.residual_bound)) level.residual_bound = state.residual_bound;
    }
    return levels;
  };
  results.lanczos = levels_of(found.states);
  for (auto const& states : found.by_order) {
    results.lanczos_steps.push_back(
        {static_cast<int>(results.lanczos_steps.size()) + 1, levels_of(states)});
  }
  if (results.lanczos.empty()) {
    results.notes.emplace_back("Lanczos found no state in enough of the samples.");
    return;
  }
  auto const fit = results.fit.front().energy;
  auto const ritz = results.lanczos.front().energy;
  if (std::abs(fit.value - ritz.value) > 2.5 * std::hypot(fit.error, ritz.error) + 1e-9 * fit.value)
    results.notes.emplace_back(
        "The fit and Lanczos disagree on the lowest level, so trust neither. Check the period and "
        "the vacuum term.");
}

History history_at(Series const& series, int time) {
  auto const found = std::ranges::lower_bound(series.times(), time);
  History history{fmt::format("{} at separation {}", series.name(), *found),
                  column(series.linearized(), found - series.times().begin())};
  history.smoothed = smooth(history.values);
  return history;
}

void find_energies(Folded folded, std::vector<Series> elements, Options const& options,
                   std::span<Single const> singles, Results& results) {
  auto const& data = folded.data;
  auto const resampler = measure_statistics(data, elements, options, results);
  auto const add_curves = [&] {
    results.correlators.clear();
    for (auto const& each : elements)
      results.correlators.push_back(
          curve_of(each.name(), each.shape(), each.times(), each.resampled(resampler), resampler));
  };
  add_curves();
  if (!options.bin_size) refuse_short_chain(data, results.statistics);
  if (!folded.open_signs.empty()) {
    settle_signs(folded, resampler, options, results.notes);
    elements = elements_of(folded, data.sinks == data.sources);
    add_curves();
  }
  for (std::size_t k = 0; k < elements.size(); ++k)
    refuse_rise(data, results.correlators[k], elements[k].shape(), resampler);
  auto const lowest =
      fit_levels(folded, elements, {resampler, results.chain, options, singles}, results);
  if (data.time.may_be_thermal) refuse_thermal_doubt(data, lowest, results, resampler, options);
  judge_fits(results);
  if (options.lanczos) add_lanczos(lowest, resampler, options, results);
  auto const& best = results.fit.front().models.front();
  if (results.flagged.empty()) results.history = history_at(lowest, (best.t_min + best.t_max) / 2);
  results.single = single_of(data, lowest, results);
  add_free_levels(data, singles, results);
}

/// Whether the data would give an energy if their errors were not widened.
bool fails_for_widening(Folded const& folded, Options options, Results const& results) try {
  if (results.chain.widening < 1.1) return false;
  refuse_short_chain(folded.data, results.statistics);
  options.bin_size = results.chain.bin_size;
  options.lanczos = false;
  Results trial;
  find_energies(folded, elements_of(folded, folded.data.sinks == folded.data.sources), options, {},
                trial);
  return true;
} catch (InputError const&) {
  return false;
}

NoEnergy no_energy(Problem problem, Folded const& folded, Options const& options, Results results) {
  if (fails_for_widening(folded, options, results)) {
    problem.cause = fmt::format(
        "the chain is short for its autocorrelation time of {}, which widens all errors {:.1f} "
        "times; with those, {}",
        with_error(results.statistics.autocorrelation_time), results.chain.widening, problem.cause);
    problem.remedy = fmt::format(
        "lengthen the Markov chain; if you know that the time is shorter, pass --bin-size {}",
        results.chain.bin_size);
  }
  results.fit.clear();
  results.gevp.reset();
  results.notes.push_back(fmt::format("There is no energy ({}).", problem.cause));
  if (results.flagged.empty()) return {problem, std::move(results)};
  std::vector<Config> configs(results.flagged.size());
  std::ranges::transform(results.flagged, configs.begin(), &Flag::config);
  problem.cause +=
      fmt::format("; flagged as exceptional: configuration {}", join_configs(configs, ", "));
  problem.remedy =
      fmt::format("check what is flagged, and if it is faulty pass --exclude {}; or {}",
                  join_configs(configs, ","), problem.remedy);
  return {problem, std::move(results)};
}
}  // namespace

Results analyze(Data const& data, Options const& options, std::span<Single const> singles) {
  check(data, options);
  Results results{.momentum = data.momentum, .notes = data.notes};
  auto const folded = fold(data, options, results.notes);
  auto elements = elements_of(folded, folded.data.sinks == folded.data.sources);
  results.flagged = exceptional_configs(elements, data.configs, options.flag_threshold);
  if (results.flagged.empty()) {
    results.history = history_at(elements.front(), elements.front().times().front());
  } else {
    auto const& worst = *std::ranges::max_element(results.flagged, {}, &Flag::deviation);
    results.history =
        history_at(*std::ranges::find(elements, worst.curve, &Series::name), worst.time);
  }
  try {
    find_energies(folded, std::move(elements), options, singles, results);
  } catch (InputError const& error) {
    auto const& problem = error.problems().front();
    if (bool const is_in_an_option = problem.place != data.name; is_in_an_option) throw;
    throw no_energy(problem, folded, options, std::move(results));
  }
  return results;
}
}  // namespace quarkloom::analysis
