#include "analysis/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>

#include "core/error.hpp"

namespace quarkloom::analysis {
namespace {
constexpr int unlimited = std::numeric_limits<int>::max();

void check_options(Data const& data, Options const& options) {
  Problems problems;
  auto const within = [&](char const* name, std::optional<int> value, int low, int high) {
    if (!value || (*value >= low && *value <= high)) return;
    problems.add({name, fmt::format("{} is out of range", *value),
                  high == unlimited ? fmt::format("give {} or more", low)
                                    : fmt::format("give a number from {} to {}", low, high)});
  };
  within("--resamples", options.resamples, 50, 100000);
  within("--bin-size", options.bin_size, 1, unlimited);
  within("--t-min", options.t_min, 1, unlimited);
  within("--t-max", options.t_max, std::max(1, options.t_min.value_or(1)), unlimited);
  within("--fit-start", options.fit_start, 1, unlimited);
  within("--states", options.states, 1, unlimited);
  within("--exponentials", options.exponentials, 1, most_exponentials);
  within("--threads", options.threads, 1, unlimited);
  within("--period", data.time.period, 2, unlimited);
  bool const cut_is_valid = !options.svd_cut || (*options.svd_cut > 0 && *options.svd_cut < 1);
  if (!cut_is_valid) {
    problems.add({"--svd-cut", fmt::format("{} is out of range", *options.svd_cut),
                  "give a number between 0 and 1"});
  }
  if (!(options.flag_threshold > 0)) {
    problems.add({"--flag-threshold", fmt::format("{} is out of range", options.flag_threshold),
                  "give a positive number"});
  }
  problems.throw_if_any();
}

void check_sizes(Data const& data) {
  auto const configs = data.configs.size();
  bool const one_points = !data.sink_one_points.empty() || !data.source_one_points.empty();
  bool const signs = !data.time.sink_signs.empty() || !data.time.source_signs.empty();
  if (data.sinks.empty() || data.sources.empty() ||
      data.values.size() != data.index(configs, 0, 0, 0) ||
      (one_points && (data.sink_one_points.size() != configs * data.sinks.size() ||
                      data.source_one_points.size() != configs * data.sources.size())) ||
      (signs && (data.time.sink_signs.size() != data.sinks.size() ||
                 data.time.source_signs.size() != data.sources.size()))) {
    throw std::invalid_argument("the sizes of a correlator's arrays do not match");
  }
}

void check_count(Data const& data, Options const& options) {
  auto const configs = data.configs.size();
  if (configs < fewest_samples) {
    throw InputError({data.name, fmt::format("too few samples to estimate errors: {}", configs),
                      fmt::format("give at least {} configurations", fewest_samples)});
  }
  if (options.bin_size && configs / *options.bin_size < fewest_samples) {
    throw InputError({"--bin-size",
                      fmt::format("bins of {} leave too few samples to estimate errors: {}",
                                  *options.bin_size, configs / *options.bin_size),
                      fmt::format("give {} or less", configs / fewest_samples)});
  }
}

void check_finite(Data const& data, std::vector<Complex> const& values, char const* what) {
  // Squares of sums must be finite too.
  auto const bad = std::ranges::find_if_not(
      values, [](Complex z) { return std::abs(z.real()) < 1e140 && std::abs(z.imag()) < 1e140; });
  if (bad == values.end()) return;
  auto const config = (bad - values.begin()) / (values.size() / data.configs.size());
  throw InputError({data.name,
                    fmt::format("configuration {} has {} that is not finite, or beyond 1e140",
                                name_of(data.configs[config]), what),
                    "compute that configuration again, or leave it out"});
}

void check_separations(Data const& data) {
  std::set<int> seen;
  for (int const time : data.separations) {
    if (!seen.insert(time).second) {
      throw InputError({data.name, fmt::format("separation {} occurs twice", time),
                        "give each separation once"});
    }
    if (data.time.period && std::abs(time) > *data.time.period) {
      throw InputError(
          {data.name,
           fmt::format("separation {} lies beyond the period {}", time, *data.time.period),
           "give the lattice's time extent as --period"});
    }
  }
}

void check_variation(Data const& data) {
  auto const each = static_cast<std::ptrdiff_t>(data.index(1, 0, 0, 0));
  if (each > 0 && std::equal(data.values.begin() + each, data.values.end(), data.values.begin())) {
    throw InputError({data.name, "all samples are equal, so they give no errors",
                      "give the results of different configurations"});
  }
}
}  // namespace

void check(Data const& data, Options const& options) {
  check_sizes(data);
  check_options(data, options);
  check_count(data, options);
  check_separations(data);
  check_finite(data, data.values, "a value");
  check_finite(data, data.sink_one_points, "a one-point function");
  check_finite(data, data.source_one_points, "a one-point function");
  check_variation(data);
}
}  // namespace quarkloom::analysis
