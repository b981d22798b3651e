#include "analysis/three_point/ratios.hpp"

#include <cmath>
#include <cstdlib>
#include <iterator>
#include <tuple>

namespace quarkloom::analysis {
namespace {
std::optional<Observable> forward_part(TwoPoint const& side, int time) {
  auto const found = side.values.find(time);
  if (found == side.values.end()) return {};
  return Observable{}.add(1 / side.round_trip(time), found->second);
}

/// A sum over all insertion times grows linearly only between states of one energy.
bool have_one_energy(Element const& element) {
  auto difference = element.sink->state->level.observable;
  auto const [value, error] =
      element.chain.estimate(difference.add(-1, element.source->state->level.observable));
  return std::abs(value) <= 3 * error;
}

/// Whether a meson's way round the lattice changes a sum's slope by more than a percent.
bool feels_the_period(Element const& element, int separation) {
  int const back = element.period_of_sum() - separation;
  return back > 0 &&
         back * std::exp(element.sink->state->level.energy.value * (separation - back)) > 0.01;
}

void add_slopes(std::map<int, Observable> const& sums, Chain const& chain, MatrixElement& result) {
  if (sums.size() < 2) return;
  for (auto early = sums.begin(), late = std::next(early); late != sums.end(); early = late++) {
    double const step = late->first - early->first;
    auto const [value, error] =
        chain.estimate(Observable{}.add(1 / step, late->second).add(-1 / step, early->second));
    result.slopes.push_back({early->first, value, error});
  }
  // A straight line through the later half, since excited states raise the earlier one.
  auto const first = std::next(sums.begin(), sums.size() < 5 ? 0 : std::ssize(sums) / 2);
  double mean = 0;
  for (auto at = first; at != sums.end(); ++at)
    mean += 1.0 * at->first / std::distance(first, sums.end());
  Observable slope;
  double squares = 0;
  for (auto at = first; at != sums.end(); ++at) {
    slope.add(at->first - mean, at->second);
    squares += std::pow(at->first - mean, 2);
  }
  result.summed = chain.estimate(Observable{}.add(1 / squares, slope));
}
}  // namespace

std::optional<Observable> ratio_factor(Element const& element, InsertionTime time) {
  auto const [separation, insertion] = time;
  auto const& sink = *element.sink;
  auto const& source = *element.source;
  Observable factor{std::sqrt(sink.round_trip(separation) * source.round_trip(separation))};
  if (element.has_one_state() || element.is_summed) return factor;
  for (auto const& [side, at, power] : {std::tuple{&source, separation - insertion, 0.5},
                                        {&sink, insertion, 0.5},
                                        {&sink, separation - insertion, -0.5},
                                        {&source, insertion, -0.5}}) {
    auto const part = forward_part(*side, at);
    if (!part) return {};
    factor = times_power(factor, *part, power);
  }
  return factor;
}

void add_ratios(Element const& element, MatrixElement& result) {
  std::map<int, Observable> sums;
  std::map<int, std::vector<Observable>> middles;
  std::map<int, int> inner;  // the number of insertion times strictly between the ends
  for (std::size_t k = 0; k < element.times.size(); ++k) {
    auto const [separation, insertion] = element.times[k];
    auto const factor = ratio_factor(element, element.times[k]);
    if (!factor) continue;
    auto const ratio = times_power(element.values[k], *factor, 1);
    if (element.is_summed) {
      if (have_one_energy(element) && !feels_the_period(element, separation))
        sums[separation] = ratio;
      continue;
    }
    if (insertion == 0 || insertion == separation) continue;
    if (inner[separation]++ == 0) result.ratios.push_back({separation});
    auto const [value, error] = element.chain.estimate(ratio);
    result.ratios.back().points.push_back({insertion, value, error});
    sums[separation].add(1, ratio);
    if (std::abs(2 * insertion - separation) <= 1) middles[separation].push_back(ratio);
  }
  if (!middles.empty()) {
    auto const& last = middles.rbegin()->second;
    result.ratio =
        element.chain.estimate(Observable{}.add(0.5, last.front()).add(0.5, last.back()));
  }
  if (!element.is_summed)
    std::erase_if(sums, [&](auto const& sum) { return inner[sum.first] != sum.first - 1; });
  // The first few separations hold mostly excited states.
  if (element.period_of_sum() > 0 && sums.size() < 8) return;
  add_slopes(sums, element.chain, result);
}
}  // namespace quarkloom::analysis
