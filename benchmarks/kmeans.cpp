// The six updates of k-means side by side. See docs/clustering.md.
#include "kernels/kmeans/kmeans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "kernel_tables.hpp"
#include "timing.hpp"

namespace quarkloom::benchmarks {
namespace {
using kernels::CentreUpdate;

struct Case {
  std::string contention;
  std::size_t dimensions, clusters;
};

/// Uniform, so that no run converges early. NumPy's RandomState(1).random_sample gives the same
/// numbers, so another program can be timed on them.
std::vector<double> random_coordinates(std::size_t count) {
  std::mt19937 engine(1);
  std::vector<double> values(count);
  for (double& value : values) {
    auto const high = static_cast<double>(engine() >> 5U);
    value = (high * 0x1p26 + static_cast<double>(engine() >> 6U)) * 0x1p-53;
  }
  return values;
}
}  // namespace

std::vector<Row> measure_kmeans(Effort const& effort) {
  auto const count = static_cast<std::size_t>(100'000 * effort.scale);
  std::string const space = kernels::kmeans_space();
  std::vector<Row> rows{{"space", "contention", "points", "dimensions", "clusters", "inertia",
                         "ordered ms", "atomics ms", "global cluster locks ms",
                         "global dimension locks ms", "team cluster locks ms",
                         "team dimension locks ms"}};
  for (auto const& [contention, dimensions, clusters] :
       {Case{"high", 4, 4}, {"high", 32, 4}, {"low", 4, 256}, {"low", 32, 256}}) {
    auto const coordinates = random_coordinates(count * dimensions);
    kernels::KMeansOptions options{.clusters = clusters,
                                   .start = std::span(coordinates).first(clusters * dimensions)};
    Row& row = rows.emplace_back(Row{space, contention, std::to_string(count),
                                     std::to_string(dimensions), std::to_string(clusters)});
    for (auto const update :
         {CentreUpdate::ordered, CentreUpdate::atomics, CentreUpdate::global_cluster_locks,
          CentreUpdate::global_dimension_locks, CentreUpdate::team_cluster_locks,
          CentreUpdate::team_dimension_locks}) {
      options.update = update;
      options.max_iterations = 10;
      kernels::Clustering found;
      double const least = fastest(
          effort.repeats, [&] { found = kernels::kmeans({coordinates, dimensions}, options); });
      if (update == CentreUpdate::ordered) row.push_back(fmt::format("{:.4f}", found.inertia));
      row.push_back(fmt::format("{:.2f}", 1e3 * least / found.iterations));
    }
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
