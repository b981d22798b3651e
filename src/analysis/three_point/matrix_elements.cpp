#include "analysis/three_point/matrix_elements.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <set>

#include "analysis/flags.hpp"
#include "analysis/three_point/joint_fit.hpp"
#include "analysis/three_point/ratios.hpp"
#include "core/in_parallel.hpp"
#include "core/text.hpp"

namespace quarkloom::analysis {
namespace {
// In errors: a part below this is noise beside the other.
constexpr double least_signal = 4;
constexpr int most_states_at_an_end = 12;

struct Combination {
  TwoPoint const* sink;
  TwoPoint const* source;
  std::size_t current;
};

bool conserves_momentum(State const& sink, ThreePointData::Current const& current,
                        State const& source) {
  if (!sink.momentum || !source.momentum || current.momenta.empty()) return true;
  physics::Momentum transfer{};
  std::ranges::transform(*source.momentum, *sink.momentum, transfer.begin(), std::minus{});
  return std::ranges::count(current.momenta, transfer) > 0;
}

/// The real and the imaginary part, each as [configuration][time].
std::array<Rows, 2> project(ThreePointData const& data, Combination const& which) {
  auto const& sink = *which.sink->state;
  auto const& source = *which.source->state;
  std::size_t const times = data.times.size();
  Rows const zeros(data.configs.size(), std::vector<double>(times));
  std::array parts{zeros, zeros};
  std::size_t const elements = data.sinks.size() * data.sources.size();
  for (std::size_t k = 0; k < elements; ++k) {
    Complex const weight = (sink.is_negative && source.is_negative ? -1.0 : 1.0) *
                           std::conj(sink.weights[k / data.sources.size()]) *
                           source.weights[k % data.sources.size()];
    for (std::size_t config = 0; weight != 0.0 && config < data.configs.size(); ++config) {
      auto const* values =
          &data.values[((config * elements + k) * data.currents.size() + which.current) * times];
      for (std::size_t time = 0; time < times; ++time) {
        parts[0][config][time] += (weight * values[time]).real();
        parts[1][config][time] += (weight * values[time]).imag();
      }
    }
  }
  return parts;
}

Element element_of(ThreePointData const& data, Combination const& which, Rows const& rows) {
  auto const& [sink, source, current] = which;
  Element element{sink, source,
                  std::ranges::max(sink->state->chain, source->state->chain, {}, &Chain::bin_size),
                  data.is_summed};
  for (std::size_t k = 0; k < data.times.size(); ++k) {
    int const separation = data.times[k].separation;
    if (!sink->values.contains(separation) || !source->values.contains(separation)) continue;
    // An odd sum that was folded is zero half way round, and has no error there.
    if (std::ranges::all_of(rows, [&](auto const& row) { return row[k] == 0; })) continue;
    element.times.push_back(data.times[k]);
    element.values.push_back(
        times_power(times_power(mean_of(rows, k), sink->values.at(separation), -0.5),
                    source->values.at(separation), -0.5));
  }
  return element;
}

/// In errors: the values' median, or their mean. Rounding beside a part of the size `largest` is
/// no signal.
double signal_of(Element const& element, double largest) {
  if (element.values.empty()) return 0;
  double const round_off = 1e-6 * largest;
  std::vector<double> sigmas{0};
  Observable sum;
  double rounding_of_sum = 0;
  for (auto const& value : element.values) {
    double const error = element.chain.binned_error(value) + round_off;
    sigmas.push_back(std::abs(value.value) / error);
    sum.add(1 / error, value);
    rounding_of_sum += round_off / error;
  }
  std::ranges::sort(sigmas);
  return std::max(sigmas[sigmas.size() / 2],
                  std::abs(sum.value) / (element.chain.binned_error(sum) + rounding_of_sum));
}

/// Without those at which no data of this kind would count.
std::vector<int> unused_separations(ThreePointData const& data, Element const& element) {
  std::set<int> unused;
  for (auto const [separation, insertion] : data.times) {
    if (!data.is_summed && separation > 1) unused.insert(separation);
  }
  for (auto const [separation, insertion] : element.times) unused.erase(separation);
  return {unused.begin(), unused.end()};
}

std::vector<Flag> flags_of(ThreePointData const& data, Rows const& rows, Options const& options) {
  std::vector<int> separations;
  for (auto const [separation, insertion] : data.times) separations.push_back(separation);
  std::array const series{Series(data.name, {}, std::move(separations), rows)};
  return exceptional_configs(series, data.configs, options.flag_threshold);
}

std::vector<MatrixElement> parts_of(ThreePointData const& data, Combination const& which,
                                    Options const& options) {
  auto const rows = project(data, which);
  std::array const parts{element_of(data, which, rows[0]), element_of(data, which, rows[1])};
  double largest = 0;
  for (auto const& part : parts) {
    for (auto const& value : part.values) largest = std::max(largest, std::abs(value.value));
  }
  if (largest == 0) return {};
  std::array const signals{signal_of(parts[0], largest), signal_of(parts[1], largest)};
  auto const& sink = *which.sink->state;
  auto const& source = *which.source->state;
  std::vector<MatrixElement> results;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (signals.at(k) < std::min(least_signal, std::ranges::max(signals))) continue;
    MatrixElement result{
        .correlator = data.name,
        .sink = sink.name,
        .source = source.name,
        .current = data.currents[which.current].name,
        .is_imaginary = k == 1,
        .has_upper_bound = sink.level.is_upper_bound || source.level.is_upper_bound,
        .chain = parts.at(k).chain,
        .sink_energy = sink.level.energy,
        .source_energy = source.level.energy,
        .unused_separations = unused_separations(data, parts.at(k)),
        .flagged = flags_of(data, rows.at(k), options)};
    add_ratios(parts.at(k), result);
    if (!fit_jointly(parts.at(k), options, result)) continue;
    result.value = result.chain.estimate(result.observable);
    result.relativistic = result.chain.estimate(
        Observable{}.add(2, times_power(times_power(result.observable, sink.level.observable, 0.5),
                                        source.level.observable, 0.5)));
    results.push_back(std::move(result));
  }
  return results;
}

void check_values(ThreePointData const& data, Options const& options) {
  if (options.exponentials > most_states_at_an_end) {
    throw InputError(Problem{"--exponentials", "that is too many for a matrix element",
                             fmt::format("give at most {}", most_states_at_an_end)});
  }
  auto const bad = std::ranges::find_if(
      data.values, [](Complex z) { return !std::isfinite(z.real() + z.imag()); });
  if (bad == data.values.end()) return;
  auto const& config =
      data.configs[(bad - data.values.begin()) / (data.values.size() / data.configs.size())];
  throw InputError(Problem{
      data.name,
      fmt::format("configuration {} has a value that is not finite", quarkloom::name_of(config)),
      "leave it out with --exclude"});
}

void add_notes(MatrixElement const& element, std::vector<std::string>& notes) {
  if (element.fit.p_value < 0.01) {
    notes.push_back(fmt::format(
        "The fit of {} is poor (p = {:.1g}), so its error was widened and may still be too small.",
        name_of(element), element.fit.p_value));
  }
  if (element.ratios.size() == 1) {
    notes.emplace_back(
        "With one separation, only the priors tell a matrix element from those of higher states.");
  }
  if (!element.unused_separations.empty()) {
    notes.push_back(fmt::format(
        "Not used between {} and {}: separation {}. It must be at most half the period, with a "
        "signal in both two-point functions.",
        element.sink, element.source, fmt::join(element.unused_separations, ", ")));
  }
}

/// Those that concern all elements.
void add_notes(ThreePointData const& data, MatrixElements& found) {
  std::set<Config> flagged;
  std::vector<std::string> unused;
  for (auto const& current : data.currents) unused.push_back(current.name);
  for (auto const& element : found.all) {
    for (auto const& flag : element.flagged) flagged.insert(flag.config);
    std::erase(unused, element.current);
  }
  if (!flagged.empty()) {
    found.notes.push_back(
        fmt::format("Exceptional configurations, which were kept: {} (see --exclude).",
                    join_configs(std::vector(flagged.begin(), flagged.end()), ", ")));
  }
  if (!unused.empty()) {
    found.notes.push_back(
        fmt::format("No element with a signal conserves momentum with {}.", list_words(unused)));
  }
  if (data.may_smear_ends_apart && std::ranges::any_of(found.all, [](auto const& element) {
        return element.sink != element.source;
      })) {
    found.notes.emplace_back(
        "Between different states, sources and sinks must be smeared alike. Otherwise only the "
        "geometric mean of the two directions is right.");
  }
}
}  // namespace

MatrixElements matrix_elements(ThreePointData const& data, std::span<State const> sinks,
                               std::span<State const> sources, Options const& options) {
  check_values(data, options);
  std::vector<TwoPoint> const at_sink(sinks.begin(), sinks.end());
  std::vector<TwoPoint> const at_source(sources.begin(), sources.end());
  std::vector<Combination> combinations;
  for (auto const& sink : at_sink) {
    for (auto const& source : at_source) {
      for (std::size_t k = 0; k < data.currents.size(); ++k) {
        if (conserves_momentum(*sink.state, data.currents[k], *source.state))
          combinations.push_back({&sink, &source, k});
      }
    }
  }
  if (combinations.empty()) {
    throw InputError(Problem{
        data.name, "no element conserves momentum between operators with two-point functions",
        "give each source the momentum of the sink plus that of the current, with point sources "
        "too"});
  }
  std::vector<std::vector<MatrixElement>> parts(combinations.size());
  in_parallel(options.threads, combinations.size(),
              [&](std::size_t k) { parts[k] = parts_of(data, combinations[k], options); });

  MatrixElements found{.name = data.name, .configs = data.configs, .is_summed = data.is_summed};
  for (auto& own : parts) std::ranges::move(own, std::back_inserter(found.all));
  if (found.all.empty()) {
    throw InputError(
        Problem{data.name,
                "it vanishes, or has too few times at which the two-point functions have a signal",
                options.fit_start || options.t_min
                    ? "keep --fit-start and --t-min to half the longest separation"
                    : "use separations up to half the period that the two-point functions have "
                      "too, with insertions between source and sink"});
  }
  if (auto const lacking =
          std::ranges::count_if(parts, [](auto const& own) { return own.empty(); });
      lacking > 0)
    found.notes.push_back(
        fmt::format("Left out, since they vanish or a two-point function has no signal at their "
                    "separations: {} elements.",
                    lacking));
  for (auto const& element : found.all) add_notes(element, found.notes);
  add_notes(data, found);
  return found;
}

std::string name_of(MatrixElement const& element) {
  return fmt::format("{} <{}| {} |{}>", element.is_imaginary ? "Im" : "Re", element.sink,
                     element.current, element.source);
}

void divide(MatrixElement& element, MatrixElement const& divisor) {
  element.divided = element.chain.estimate(times_power(element.observable, divisor.observable, -1));
}
}  // namespace quarkloom::analysis
