#include "analysis/autocorrelation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace quarkloom::analysis {
namespace {
/// Fits need this many bins for their covariance. Errors are widened if the bins are then too
/// short.
constexpr int wanted_bins = 25;

double squares(std::vector<double> const& history) {
  return std::inner_product(history.begin(), history.end(), history.begin(), 0.0);
}

/// Adds fluctuations about zero, scaled so that each history counts alike.
void add_history(Rows& histories, std::vector<double> history) {
  // If they are mere rounding, their mean is as large as they are.
  double const mean =
      std::accumulate(history.begin(), history.end(), 0.0) / static_cast<double>(history.size());
  for (auto& value : history) value -= mean;
  double const norm = std::sqrt(squares(history));
  if (!(norm > 0)) return;
  for (auto& value : history) value /= norm;
  histories.push_back(std::move(history));
}

/// Two sets of histories, over the times that have a signal: of the values, and of their ratios.
void add_families(std::vector<Rows>& families, Series const& series) {
  auto const rows = series.linearized();
  auto const count = static_cast<double>(rows.size());
  Rows values;
  Rows ratios;
  std::vector<double> previous;
  for (std::size_t time = 0; time < series.times().size(); ++time) {
    auto history = column(rows, time);
    double const mean = std::accumulate(history.begin(), history.end(), 0.0) / count;
    for (auto& value : history) value = value / mean - 1;
    if (!(std::sqrt(squares(history)) < count / 3)) break;
    add_history(values, history);
    for (std::size_t k = 0; k < previous.size(); ++k) previous[k] -= history[k];
    add_history(ratios, std::exchange(previous, history));
  }
  for (auto* family : {&values, &ratios}) {
    if (!family->empty()) families.push_back(std::move(*family));
  }
}

/// The autocorrelation function from lag 1 on, for as long as it is positive and not yet noise.
std::vector<double> positive_part(Rows const& histories, std::span<std::int64_t const> positions) {
  auto const count = histories.front().size();
  std::vector<double> function;
  double time = 0.5;
  for (std::size_t lag = 1; lag < count / 2 && static_cast<double>(lag) < 5 * time; ++lag) {
    double sum = 0;
    for (auto const& history : histories)
      sum += lagged_product(history, positions, static_cast<std::int64_t>(lag));
    double const value = sum / static_cast<double>(histories.size());
    if (value <= 0) break;
    function.push_back(value);
    time += value;
  }
  // Measuring from the sample's own mean lowers every lag by the variance of that mean.
  for (auto& value : function) value += (1 - value) * 2 * time / static_cast<double>(count);
  return function;
}

double integrated(std::vector<double> const& function) {
  return std::accumulate(function.begin(), function.end(), 0.5);
}
}  // namespace

Binning choose_binning(std::span<Series const> series, std::span<Config const> configs,
                       std::optional<int> bin_size) {
  auto const count = static_cast<double>(series.front().rows().size());
  std::vector<Rows> families;
  for (auto const& each : series) add_families(families, each);

  // The more quantities are tried, the larger is the first lag that chance alone gives.
  double const chance =
      (1 + std::log1p(static_cast<double>(families.size())) / 2) / std::sqrt(count);
  auto const positions = positions_of(configs);
  std::vector<double> slowest;
  for (auto const& family : families) {
    auto function = positive_part(family, positions);
    if (!function.empty() && function[0] > chance && integrated(function) > integrated(slowest)) {
      slowest = std::move(function);
    }
  }
  double const time = integrated(slowest);
  auto const window = static_cast<double>(std::max<std::size_t>(slowest.size(), 1));
  Binning binning{.time = {time, time * std::sqrt((4 * window + 2) / count)}};
  if (time > 0.6) {
    // This balances the bias of short bins against the noise of few.
    auto const best = static_cast<int>(std::ceil(std::cbrt(2 * count * (time * time - 0.25))));
    binning.bin_size = std::max(1, std::min(best, static_cast<int>(count) / wanted_bins));
  }
  binning.bin_size = bin_size.value_or(binning.bin_size);
  double within_bins = 0.5;
  for (int lag = 1; lag < binning.bin_size && lag <= slowest.size(); ++lag) {
    within_bins += slowest[lag - 1] * (1 - static_cast<double>(lag) / binning.bin_size);
  }
  binning.widening = std::sqrt(time / within_bins);
  return binning;
}
}  // namespace quarkloom::analysis
