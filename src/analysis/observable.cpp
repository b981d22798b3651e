#include "analysis/observable.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/resampling.hpp"

namespace quarkloom::analysis {
namespace {
/// The Gamma method sums over this part of the chain. A slow mode can be too weak to show at any
/// one lag, and so ends an automatic window at once, and still carry most of the error.
constexpr std::int64_t windows_in_a_chain = 20;
}  // namespace

Observable& Observable::add(double factor, Observable const& other) {
  value += factor * other.value;
  history.resize(std::max(history.size(), other.history.size()));
  for (std::size_t k = 0; k < other.history.size(); ++k) history[k] += factor * other.history[k];
  for (auto const& [source, error] : other.systematic) systematic[source] += factor * error;
  return *this;
}

Observable Observable::mapped(double result, double derivative) const {
  Observable other;
  other.add(derivative, *this).value = result;
  return other;
}

double Observable::systematic_error() const {
  double variance = 0;
  for (auto const& [source, error] : systematic) variance += error * error;
  return std::sqrt(variance);
}

double Chain::binned_error(Observable const& observable) const {
  auto const bins = binned(as_column(observable.history), bin_size);
  double squares = 0;
  for (auto const& bin : bins) squares += bin[0] * bin[0];
  return widening * std::sqrt(squares / static_cast<double>(bins.size() * (bins.size() - 1)));
}

double Chain::statistical_error(Observable const& observable) const {
  double const from_bins = binned_error(observable);
  if (has_fixed_bins) return from_bins;
  auto const& history = observable.history;
  auto const count = static_cast<double>(history.size());
  std::int64_t const window = std::ssize(history) / windows_in_a_chain;
  double sum = lagged_product(history, positions, 0);
  for (std::int64_t lag = 1; lag <= window; ++lag)
    sum += 2 * lagged_product(history, positions, lag);
  // Measuring from the sample's own mean takes this part of the variance away.
  double const part = static_cast<double>(2 * window + 1) / count;
  double const variance = sum / (count * count * (1 - part));
  double const chance = std::sqrt(2 * part);  // its relative error, after Madras and Sokal
  double const excess = std::max(0.0, variance - (1 + chance) * from_bins * from_bins);
  // A mode that is as slow as the window is long has this part of its sum within it.
  return std::sqrt(from_bins * from_bins + excess / -std::expm1(-1));
}

Estimate Chain::estimate(Observable const& observable) const {
  return {observable.value,
          std::hypot(statistical_error(observable), observable.systematic_error())};
}

std::vector<std::int64_t> positions_of(std::span<Config const> configs) {
  std::vector<std::int64_t> positions;
  for (auto first = configs.begin(), end = first; first != configs.end(); first = end) {
    std::vector<double> steps;
    for (end = first + 1; end != configs.end() && end->stream == first->stream; ++end)
      steps.push_back(1.0 * end->number - end[-1].number);
    auto sorted = steps;
    std::ranges::sort(sorted);
    positions.push_back(positions.empty() ? 0 : positions.back() + std::ssize(configs));
    for (double const step : steps)
      positions.push_back(
          positions.back() +
          std::max<std::int64_t>(1, std::llround(step / sorted[(sorted.size() - 1) / 2])));
  }
  return positions;
}

double lagged_product(std::span<double const> history, std::span<std::int64_t const> positions,
                      std::int64_t lag) {
  double sum = 0;
  for (std::size_t early = 0, late = 0; late < history.size(); ++late) {
    while (positions[early] + lag < positions[late]) ++early;
    if (positions[early] + lag == positions[late]) sum += history[early] * history[late];
  }
  return sum;
}
}  // namespace quarkloom::analysis
