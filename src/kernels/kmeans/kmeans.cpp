#include "kernels/kmeans/kmeans.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>

#include "kernels/kmeans/steps.hpp"

namespace quarkloom::kernels {
namespace {
// No sum of squares of such numbers overflows.
constexpr double largest_coordinate = 1e140;

void require(bool holds, char const* what) {
  if (!holds) throw std::invalid_argument(std::string("k-means needs ") + what);
}

void check(Points points, KMeansOptions const& options) {
  require(points.dimensions > 0 && points.coordinates.size() % points.dimensions == 0,
          "whole points of at least one dimension");
  require(options.clusters > 0 && options.clusters <= points.count() &&
              options.clusters <= std::numeric_limits<int>::max(),
          "at least one cluster, and a point for each");
  require(options.start.empty() || options.start.size() == options.clusters * points.dimensions,
          "one starting centre for each cluster");
  require(options.max_iterations >= 0, "a number of iterations that is not negative");
  auto const in_range = [](double x) { return std::abs(x) <= largest_coordinate; };
  require(std::ranges::all_of(points.coordinates, in_range) &&
              std::ranges::all_of(options.start, in_range),
          "finite coordinates of at most 1e140");
}

/// Not std::discrete_distribution, whose draws differ between standard libraries.
std::size_t draw(std::vector<double> const& weights, std::mt19937_64& engine) {
  double const uniform = static_cast<double>(engine() >> 11U) * 0x1p-53;
  double rest = uniform * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t chosen = 0;
  for (std::size_t k = 0; k < weights.size() && rest >= 0; ++k) {
    if (weights[k] > 0) chosen = k;
    rest -= weights[k];
  }
  return chosen;
}

/// k-means++: a point's chance to be the next centre is its squared distance from those so far.
std::vector<double> spread_centres(Points points, KMeansOptions const& options, LloydSteps& steps) {
  std::mt19937_64 engine(options.seed);
  std::vector<double> weights(points.count(), std::numeric_limits<double>::infinity());
  auto centre = points[engine() % points.count()];
  std::vector<double> centres(centre.begin(), centre.end());
  for (std::size_t cluster = 1; cluster < options.clusters; ++cluster) {
    steps.assign(centre);
    std::ranges::transform(weights, steps.distances(), weights.begin(), std::ranges::min);
    centre = points[draw(weights, engine)];
    centres.insert(centres.end(), centre.begin(), centre.end());
  }
  return centres;
}

/// Up to `wanted` points, the farthest from their centres first. Copies of one point stay together:
/// their mean is off by rounding, and two clusters would pass them back and forth for ever.
std::vector<std::size_t> outliers(Points points, std::size_t clusters, std::size_t wanted,
                                  LloydSteps& steps) {
  auto const labels = steps.labels();
  auto const distances = steps.distances();
  std::vector<std::span<double const>> first_member(clusters);
  std::vector<bool> mixed(clusters);
  for (std::size_t point = 0; point < labels.size(); ++point) {
    auto& first = first_member[labels[point]];
    if (first.empty()) first = points[point];
    if (!std::ranges::equal(first, points[point])) mixed[labels[point]] = true;
  }
  std::vector<std::pair<double, std::size_t>> candidates;
  for (std::size_t point = 0; point < labels.size(); ++point) {
    if (mixed[labels[point]] && distances[point] > 0)
      candidates.emplace_back(-distances[point], point);
  }
  std::vector<std::size_t> found(std::min(wanted, candidates.size()));
  std::ranges::partial_sort(candidates, candidates.begin() + std::ssize(found));
  for (std::size_t k = 0; k < found.size(); ++k) found[k] = candidates[k].second;
  return found;
}

/// Moves each centre to the mean of its points. Returns whether an empty cluster was restarted.
bool move_centres(Points points, LloydSteps& steps, std::vector<double>& centres) {
  Points const sums{steps.sums(), points.dimensions + 1};
  std::vector<double*> empty;
  for (std::size_t cluster = 0; cluster < sums.count(); ++cluster) {
    double* const centre = &centres[cluster * points.dimensions];
    double const members = sums[cluster].back();
    if (members == 0) {
      empty.push_back(centre);
    } else {
      for (std::size_t k = 0; k < points.dimensions; ++k) centre[k] = sums[cluster][k] / members;
    }
  }
  if (empty.empty()) return false;
  auto const restarts = outliers(points, sums.count(), empty.size(), steps);
  for (std::size_t k = 0; k < restarts.size(); ++k)
    std::ranges::copy(points[restarts[k]], empty[k]);
  return !restarts.empty();
}
}  // namespace

Clustering kmeans(Points points, KMeansOptions const& options) {
  check(points, options);
  LloydSteps steps(points, options);
  Clustering result;
  result.centres = options.start.empty()
                       ? spread_centres(points, options, steps)
                       : std::vector<double>(options.start.begin(), options.start.end());
  steps.assign(result.centres);
  for (; result.iterations < options.max_iterations && !result.converged; ++result.iterations) {
    bool const restarted = move_centres(points, steps, result.centres);
    result.converged = !steps.assign(result.centres) && !restarted;
  }
  auto const labels = steps.labels();
  auto const distances = steps.distances();
  result.labels.assign(labels.begin(), labels.end());
  result.inertia = std::accumulate(distances.begin(), distances.end(), 0.0);
  return result;
}
}  // namespace quarkloom::kernels
