#include "analysis/spectrum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "analysis/fit/averaging.hpp"
#include "analysis/fit/oscillation.hpp"
#include "analysis/gevp.hpp"
#include "analysis/scattering/singles.hpp"
#include "analysis/thermal.hpp"
#include "core/error.hpp"
#include "core/in_parallel.hpp"

namespace quarkloom::analysis {
namespace {
Problem problem_of(Verdict verdict, Data const& data) {
  if (verdict == Verdict::no_signal) {
    return {data.name, "no signal: the first three separations are not all three errors above zero",
            "add configurations or source times, or start at another separation with --t-min"};
  }
  if (verdict == Verdict::repeated)
    return {data.name, "its fit finds the level below again", "add operators that differ more"};
  if (verdict == Verdict::no_decay) {
    return {data.name, "no signal: the correlator does not fall within its errors",
            "add configurations, and check for a vacuum term that is not subtracted"};
  }
  return {
      data.name, "no sum of exponentials both describes the data and fixes the energy",
      fmt::format("{}check the period, the vacuum term and --t-max, add separations or "
                  "configurations, or choose a fit with --fit-start and --exponentials",
                  data.time.may_be_thermal
                      ? "if the states hold several hadrons, give their number as --hadrons; or "
                      : "")};
}

/// A correlator whose level is wanted.
struct Target {
  Series series;
  Aim aim;
  std::size_t leading = 0;  // as in Level
};

std::vector<Average> fit_all(Data const& data, std::vector<Target> const& targets,
                             Setting const& setting, Results& results) {
  auto const& resampler = setting.resampler;
  std::vector<Average> averages(targets.size());
  results.fitted.resize(targets.size());
  in_parallel(setting.options.threads, targets.size(), [&](std::size_t k) {
    auto const& [series, aim, leading] = targets[k];
    auto const resampled = series.resampled(resampler);
    results.fitted[k] =
        curve_of(series.name(), series.shape(), series.times(), resampled, resampler);
    averages[k] = average_fits(series, resampled, aim, resampler, setting.options);
    if (averages[k].verdict != Verdict::found) return;
    auto& level = averages[k].level;
    level.curve = static_cast<int>(k);
    level.leading = leading;
    level.series = std::make_shared<Series const>(series);
    name_sources(data.name, level.observable);
    find_shift(data, series, aim, setting, level);
    set_errors(setting.chain, level);
  });
  return averages;
}

/// With the excitations and thermal terms that the single hadrons predict for a sink. `energy` is a
/// rough one of its lowest level, if that is what it is for.
Target target_of(Series const& series, Aim aim, std::size_t leading, std::optional<Estimate> energy,
                 Data const& data, std::span<Single const> singles) {
  aim.has_excited_hadrons = std::ranges::any_of(
      singles_of(data, leading, singles),
      [](Single const* single) { return single->level.excitation.has_value(); });
  auto shape = series.shape();
  if (shape.thermal == Thermal::none) return {series, aim, leading};
  shape.thermal_energies = thermal_energies(data, leading, singles);
  // Two hadrons have no other term, but an operator basis may make a level of this one.
  auto const free = free_level(data, leading, singles);
  aim.is_lowest = shape.hadrons == 2 && free && !shape.thermal_energies.empty() && energy &&
                  2 * energy->value > free->observable.value + shape.thermal_energies.front().value;
  return {series.with_shape(shape), aim, leading};
}

/// Noise mixes close states, which moves a level by their share times their distance. That is of
/// second order, so no resample of the fit shows it. The free levels know the distances best.
double mixing_error(std::size_t state, std::vector<double> const& shares, Data const& data,
                    Pivot const& pivot, std::span<Single const> singles) {
  auto const own = free_level(data, leading_operator(pivot, state), singles);
  double error = 0;
  for (std::size_t k = 0; own && k < shares.size(); ++k) {
    if (auto const other = free_level(data, leading_operator(pivot, k), singles))
      error = std::hypot(error, shares[k] * (other->observable.value - own->observable.value));
  }
  return error;
}

/// Where the operators hardly tell two states apart, a projection keeps so much of the lower one
/// that its fit finds that again, although the GEVP shows a wide gap. Only a fit that lies clearly
/// below the lower one has found another state.
bool repeats(Level const& level, Level const& lower, Gevp const& gevp) {
  auto const own = plateau_energy(gevp, level.curve);
  auto const below = plateau_energy(gevp, lower.curve);
  if (!own || !below) return false;
  double const least_gap = own->value - below->value - 3 * std::hypot(own->error, below->error);
  // The GEVP's gap is one between the correlators themselves, and not between ratios.
  auto const direct = [](Level const& each) {
    return each.interaction ? each.interaction->direct : each.energy;
  };
  double const gap = direct(level).value - direct(lower).value;
  double const noise = 3 * std::hypot(direct(level).error, direct(lower).error);
  return least_gap > 0 && gap < least_gap / 4 && -gap < std::max(least_gap / 4, noise);
}

/// Keeps levels up to the first that has no fit, so that none takes another's number.
void keep_levels(std::vector<Average> const& averages, Folded const& folded, Gevp const& gevp,
                 Results& results) {
  auto& levels = results.fit;
  std::optional<Problem> first_problem;
  for (std::size_t k = 0; k < averages.size(); ++k) {
    auto verdict = averages[k].verdict;
    auto const& level = averages[k].level;
    if (verdict == Verdict::found && levels.empty() &&
        is_thermal_term(level, results.correlators, folded.common_shape())) {
      results.notes.push_back(fmt::format(
          "Level {} of the GEVP, at {:.4g}, is as faint as a thermal term and is not reported.", k,
          level.energy.value));
      continue;
    }
    if (verdict == Verdict::found && !levels.empty() && repeats(level, levels.back(), gevp))
      verdict = Verdict::repeated;
    if (verdict == Verdict::found) {
      levels.push_back(level);
      continue;
    }
    auto const problem = problem_of(verdict, folded.data);
    if (!first_problem) first_problem = problem;
    // A constant is no state, and lies below all that are.
    bool const stop = verdict != Verdict::no_decay || !levels.empty();
    results.notes.push_back(fmt::format(
        "Level {} of the GEVP is not reported{} ({}).", k,
        stop && k + 1 < averages.size() ? ", nor are those above it" : "", problem.cause));
    if (stop) break;
  }
  if (!levels.empty()) return;
  throw InputError(first_problem.value_or(
      Problem{folded.data.name, "every level of the GEVP is as faint as a thermal term",
              "keep more levels with --states, or add operators"}));
}

/// A level that lies clearly above a later one is not the state that its number says.
void mark_inversions(Results& results) {
  auto& levels = results.fit;
  for (auto level = levels.begin(); level != levels.end(); ++level) {
    auto const lower = std::find_if(level + 1, levels.end(), [&](Level const& other) {
      return level->energy.value - other.energy.value >
             3 * std::hypot(level->energy.error, other.energy.error);
    });
    if (lower == levels.end()) continue;
    level->is_upper_bound = true;
    results.notes.push_back(
        fmt::format("Level {} lies above level {}, so take it as an upper bound. The GEVP may "
                    "order them otherwise at a later --t0.",
                    level - levels.begin(), lower - levels.begin()));
  }
}
}  // namespace

Series fit_elements(Data const& data, std::vector<Series> const& elements, Setting const& setting,
                    Results& results) {
  auto const& resampler = setting.resampler;
  std::vector<Target> targets;
  for (std::size_t k = 0; k < elements.size(); ++k) {
    // An element starts with its level, however soon the thermal terms take over.
    Estimate const high{std::numeric_limits<double>::infinity()};
    targets.push_back(target_of(elements[k], {thermal_anchor(elements[k].shape())},
                                k / data.sources.size(), high, data, setting.singles));
  }
  auto const averages = fit_all(data, targets, setting, results);
  // Only a diagonal element is sure to approach the ground state from above.
  auto const is_diagonal = [&](Level const& level) {
    return data.sinks[level.curve / data.sources.size()] ==
           data.sources[level.curve % data.sources.size()];
  };
  auto const best = std::ranges::min_element(averages, {}, [&](Average const& each) {
    return std::tuple(each.verdict != Verdict::found, !is_diagonal(each.level),
                      each.level.energy.value + 3 * each.level.energy.error);
  });
  if (best->verdict != Verdict::found) throw InputError(problem_of(best->verdict, data));
  auto& level = results.fit.emplace_back(best->level);
  auto const& series = elements[level.curve];
  if (elements.size() > 1) {
    results.notes.push_back(fmt::format(
        "The GEVP needs a hermitian matrix, with the same operators at sink and source. "
        "Each element was fitted alone, and ({}) {}.",
        series.name(),
        is_diagonal(level)
            ? "bounds the ground state best"
            : "gives the lowest energy. It is no bound, and a close state may pull it down"));
  } else if (data.sinks == data.sources) {
    auto roots = best->amplitudes;
    for (auto& value : roots) value = std::sqrt(value);
    if (double const error = resampler.error(roots); std::isfinite(error))
      level.overlaps = {{data.sinks[0], {roots[0], error}}};
  }
  return series;
}

Series fit_matrix(Folded const& folded, Setting const& setting, Results& results) {
  auto const& [resampler, chain, options, singles] = setting;
  auto const& data = folded.data;
  auto shape = folded.common_shape();
  for (std::size_t k = 0; k < data.sinks.size() && !shape.oscillates; ++k)
    shape.oscillates = oscillates(
        data.separations, Series::element(shape, data, k, k).resampled(resampler), resampler);
  auto const pivot = choose_pivot(data, shape, resampler, options);
  auto& gevp = results.gevp.emplace(principal_correlators(folded, pivot, resampler, options));
  if (gevp.kept < data.sinks.size()) {
    results.notes.push_back(fmt::format(
        "The matrix is singular within its errors at separation {}, so the GEVP keeps {} of "
        "its {} directions.",
        gevp.reference_time, gevp.kept, data.sinks.size()));
  }
  std::vector<Target> targets;
  // Those that oscillate come last, and are no levels.
  auto const is_level = [&](Eigenpair const& state) {
    return !shape.oscillates || state.value > 0;
  };
  std::size_t const count = std::max<std::size_t>(1, std::ranges::count_if(pivot.states, is_level));
  for (std::size_t state = 0; state < std::min(count, gevp.principal.size()); ++state) {
    auto const& vector = pivot.states[state].vector;
    // An excited level's signal ends too early for a fit to find the states beyond the basis.
    Aim const aim = state == 0
                        ? Aim{thermal_anchor(shape)}
                        : Aim{gevp.diagonalization_time, std::max(2, gevp.reference_time), true};
    targets.push_back(target_of({gevp.principal[state].name, shape, data, vector, vector}, aim,
                                leading_operator(pivot, state),
                                state == 0 ? plateau_energy(gevp, 0) : std::nullopt, data,
                                singles));
  }
  auto averages = fit_all(data, targets, setting, results);
  auto const states = resampled_states(data, pivot, pivot.diagonalization, resampler, options);
  auto const neighbours = neighbours_of(pivot, data, shape, resampler, options);
  for (std::size_t state = 0; state < averages.size(); ++state) {
    auto& [verdict, level, amplitudes, criterion] = averages[state];
    if (verdict != Verdict::found) continue;
    level.overlaps = overlaps_of(data, pivot, states, state, amplitudes, resampler);
    level.vector = pivot.states[state].vector;
    for (auto& weight : level.vector)
      weight *= std::polar(1.0, -std::arg(pivot.states[state].overlap[level.leading]));
    level.observable.systematic[fmt::format("{}: pivot {}", data.name, state)] = std::hypot(
        pivot_error(level, targets[state].series, data, pivot, neighbours),
        mixing_error(state, admixtures(pivot, states, state, resampler), data, pivot, singles));
    set_errors(chain, level);
  }
  keep_levels(averages, folded, gevp, results);
  mark_inversions(results);
  auto& levels = results.fit;
  for (int state = levels[0].curve; state < std::ssize(gevp.principal); ++state) {
    auto const energy = plateau_energy(gevp, state);
    if (!energy) break;
    gevp.energies.push_back(*energy);
  }
  if (levels.size() > 1 &&
      std::ranges::count(levels, static_cast<int>(count) - 1, &Level::curve) > 0) {
    levels.back().is_upper_bound = true;
    results.notes.push_back(fmt::format(
        "Level {} is the last that these operators can give. States beyond them may raise it by "
        "many errors, so take it as an upper bound.",
        levels.size() - 1));
  }
  return targets[levels[0].curve].series;
}
}  // namespace quarkloom::analysis
