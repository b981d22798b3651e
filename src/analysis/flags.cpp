#include "analysis/flags.hpp"

#include <algorithm>
#include <cmath>

namespace quarkloom::analysis {
namespace {
double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The standard deviation of a Gaussian with the same median absolute deviation.
double robust_width(std::vector<double> values) {
  double const middle = median(values);
  for (auto& value : values) value = std::abs(value - middle);
  return 1.4826 * median(std::move(values));
}

/// Correlators lie between Gaussian and log-normal, so a value must stand out on both scales.
/// The second is logarithmic beyond the width, and takes either sign.
std::vector<double> deviations(std::vector<double> values) {
  double const width = robust_width(values);
  if (!(width > 0)) return std::vector<double>(values.size());
  auto compressed = values;
  for (auto& value : compressed) value = std::asinh(value / width);
  double const middle = median(values);
  double const compressed_middle = median(compressed);
  double const compressed_width = robust_width(compressed);
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = std::min(std::abs(values[k] - middle) / width,
                         std::abs(compressed[k] - compressed_middle) / compressed_width);
  }
  return values;
}
}  // namespace

std::vector<Flag> exceptional_configs(std::span<Series const> series,
                                      std::span<Config const> configs, double threshold) {
  std::vector<Flag> flags(configs.size());
  for (auto const& each : series) {
    auto const rows = each.linearized();
    for (std::size_t time = 0; time < each.times().size(); ++time) {
      auto const found = deviations(column(rows, time));
      for (std::size_t k = 0; k < configs.size(); ++k) {
        if (found[k] > flags[k].deviation)
          flags[k] = {configs[k], found[k], each.name(), each.times()[time]};
      }
    }
  }
  // This keeps the rate of false flags about level, for Student's t with 0.37 dof per sample.
  auto const count = static_cast<double>(configs.size());
  double const limit = threshold * std::sqrt(1 + 25 / count + 900 / (count * count));
  std::erase_if(flags, [&](Flag const& flag) { return flag.deviation <= limit; });
  return flags;
}
}  // namespace quarkloom::analysis
