#include "analysis/folding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/resampling.hpp"
#include "core/error.hpp"

namespace quarkloom::analysis {
namespace {
/// Positions in Data::separations that show one distance in time.
struct Images {
  std::vector<std::size_t> forward;
  std::vector<std::size_t> backward;
};
using Distances = std::map<int, Images>;

Distances distances_of(Data const& data, Options const& options) {
  Distances distances;
  for (std::size_t k = 0; k < data.separations.size(); ++k) {
    int time = data.separations[k];
    if (auto const period = data.time.period) {
      time = (time + *period) % *period;
      if (2 * time > *period) time -= *period;
    }
    int const distance = std::abs(time);
    if (distance < options.t_min.value_or(1) || distance > options.t_max.value_or(distance))
      continue;
    // A baryon's sign depends on how often it crosses the boundary.
    if (data.time.backward != Backward::meson && time != data.separations[k]) continue;
    (time > 0 ? distances[distance].forward : distances[distance].backward).push_back(k);
  }
  return distances;
}

/// The largest deviation from backward = sign * forward, in standard errors of long bins, which
/// allow for an autocorrelation that has not been measured yet.
double asymmetry(Data const& data, Distances const& distances, std::size_t sink, std::size_t source,
                 int sign) {
  int const bin_size = std::max<int>(1, static_cast<int>(data.configs.size()) / 25);
  double largest = 0;
  for (auto const& [distance, images] : distances) {
    // Half a period is its own image, so a value there shows that the sign is even.
    bool const is_middle = data.time.sink_signs.empty() && 2 * distance == data.time.period;
    auto const& backward = is_middle ? images.forward : images.backward;
    if (images.forward.empty() || backward.empty()) continue;
    Rows rows;
    double scale = 0;
    for (std::size_t config = 0; config < data.configs.size(); ++config) {
      auto const* values = &data.values[data.index(config, sink, source, 0)];
      auto const difference = values[images.forward[0]] - 1.0 * sign * values[backward[0]];
      rows.push_back({difference.real(), difference.imag()});
      scale = std::max(scale, std::abs(values[images.forward[0]]));
    }
    auto const bins = binned(rows, bin_size);
    auto const count = static_cast<double>(bins.size());
    Complex mean;
    for (auto const& bin : bins) mean += Complex(bin[0], bin[1]) / count;
    double variance = 0;
    for (auto const& bin : bins)
      variance += std::norm(Complex(bin[0], bin[1]) - mean) / (count * (count - 1));
    if (mean != Complex())
      largest = std::max(largest, std::abs(mean) / (std::sqrt(variance) + 1e-12 * scale));
  }
  return largest;
}

struct Reflection {
  int sign = 1;
  bool known = false;
  bool holds = true;
};

Reflection reflection_of(Data const& data, Distances const& distances, std::size_t sink,
                         std::size_t source) {
  auto const bins = std::min<std::size_t>(data.configs.size(), 25);
  double const limit = Resampler(bins, 1, {.resampling = Resampling::jackknife}).threshold(4.5);
  auto const fits = [&](int sign) {
    return asymmetry(data, distances, sink, source, sign) < limit;
  };
  if (!data.time.sink_signs.empty()) {
    int const sign = data.time.sink_signs[sink] * data.time.source_signs[source];
    return {sign, true, fits(sign)};
  }
  bool const even = fits(1);
  bool const odd = fits(-1);
  if (even && odd) return {1, false, true};
  return {even ? 1 : -1, true, even || odd};
}

/// Keeps the forward images or, if there are none, the backward ones.
void keep_one_side(Distances& distances, std::vector<std::string>& notes) {
  if (std::ranges::all_of(distances,
                          [](auto const& each) { return each.second.forward.empty(); })) {
    for (auto& [distance, images] : distances) std::swap(images.forward, images.backward);
    notes.emplace_back(
        "All separations are negative, so these are the states that propagate backward.");
  }
  std::erase_if(distances, [](auto const& each) { return each.second.forward.empty(); });
  for (auto& [distance, images] : distances) images.backward.clear();
}

/// `distances` are those that are left of a correlator that is not folded.
void note_unused_negatives(Data const& data, Distances const& distances, Options const& options,
                           std::vector<std::string>& notes) {
  auto unused = data.separations;
  for (auto const& [distance, images] : distances) {
    for (auto const k : images.forward) unused[k] = 0;
  }
  auto const count = std::ranges::count_if(unused, [&](int time) {
    return -time >= options.t_min.value_or(1) && -time <= options.t_max.value_or(-time);
  });
  if (count == 0) return;
  notes.push_back(fmt::format(
      "Negative separations ({}) were not used, since {}.", count,
      data.time.period ? "they hold other states or amplitudes than the positive ones"
                       : "without a period nothing says that they mirror the positive ones"));
}

std::vector<std::size_t> source_order(Data const& data) {
  std::vector<std::size_t> order(data.sources.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::is_permutation(data.sinks, data.sources)) {
    for (std::size_t k = 0; k < order.size(); ++k) {
      order[k] = std::ranges::find(data.sources, data.sinks[k]) - data.sources.begin();
    }
  }
  return order;
}

Complex average(Complex const* values, Images const& images, double sign) {
  Complex sum;
  for (auto const k : images.forward) sum += values[k];
  for (auto const k : images.backward) sum += sign * values[k];
  return sum / static_cast<double>(images.forward.size() + images.backward.size());
}

/// `reflections` is [sink, source], in the order of the data.
Folded folded(Data const& data, Distances const& distances,
              std::vector<Reflection> const& reflections, bool mirrored, bool subtract_vacuum) {
  Folded result{
      {.name = data.name, .configs = data.configs, .sinks = data.sinks, .weights = data.weights}};
  auto& out = result.data;
  out.products = data.products;
  out.time.may_be_thermal = data.time.may_be_thermal;
  auto const order = source_order(data);
  for (auto const& [distance, images] : distances) out.separations.push_back(distance);
  for (auto const source : order) out.sources.push_back(data.sources[source]);
  subtract_vacuum = subtract_vacuum && !data.sink_one_points.empty();
  if (subtract_vacuum) out.sink_one_points = data.sink_one_points;
  for (std::size_t config = 0; config < data.configs.size(); ++config) {
    for (std::size_t element = 0; element < reflections.size(); ++element) {
      auto const sink = element / order.size();
      auto const source = order[element % order.size()];
      auto const* values = &data.values[data.index(config, sink, source, 0)];
      for (auto const& [distance, images] : distances) {
        out.values.push_back(
            average(values, images, reflections[sink * order.size() + source].sign));
      }
      if (sink == 0 && subtract_vacuum) {
        out.source_one_points.push_back(data.source_one_points[config * order.size() + source]);
      }
    }
  }
  result.shapes.resize(reflections.size());
  if (!data.time.period) return result;
  for (std::size_t element = 0; element < reflections.size(); ++element) {
    auto const& each =
        reflections[element / order.size() * order.size() + order[element % order.size()]];
    bool const is_diagonal =
        out.sinks[element / order.size()] == out.sources[element % order.size()];
    if (mirrored && !each.known) result.open_signs.push_back(element);
    result.shapes[element] = {.period = *data.time.period,
                              .mirror = mirrored ? each.sign : 0,
                              .other_backward = !mirrored || (!each.known && !is_diagonal),
                              .thermal = data.time.thermal,
                              .hadrons = data.time.hadrons};
  }
  return result;
}
}  // namespace

Shape Folded::common_shape() const {
  auto common = shapes.front();
  for (auto const& each : shapes) {
    if (each.mirror != common.mirror) common.mirror = 0;
    common.other_backward =
        common.other_backward || each.other_backward || each.mirror != common.mirror;
  }
  return common;
}

Folded fold(Data const& data, Options const& options, std::vector<std::string>& notes) {
  auto distances = distances_of(data, options);
  std::vector<Reflection> reflections(data.sinks.size() * data.sources.size());
  bool mirrored = data.time.backward == Backward::meson;
  for (std::size_t k = 0; mirrored && k < reflections.size(); ++k) {
    reflections[k] =
        reflection_of(data, distances, k / data.sources.size(), k % data.sources.size());
    mirrored = reflections[k].holds;
    if (!mirrored) {
      notes.emplace_back(
          "The backward part is no mirror image of the forward part, so it was not "
          "averaged with it. For a meson, check the period and the first separation.");
    }
  }
  if (!mirrored && !distances.empty()) keep_one_side(distances, notes);
  if (!mirrored) note_unused_negatives(data, distances, options, notes);
  if (distances.size() < 3) {
    throw InputError({data.name,
                      fmt::format("too few separations to fit: {}, apart from 0 and backward ones",
                                  distances.size()),
                      "give at least 3, and check --t-min and --t-max"});
  }
  return folded(data, distances, reflections, mirrored, options.subtract_vacuum);
}
}  // namespace quarkloom::analysis
