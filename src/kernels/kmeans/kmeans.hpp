// kernels/kmeans/kmeans.hpp: Lloyd's k-means iteration in Kokkos. See docs/clustering.md.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace quarkloom::kernels {
struct Points {
  std::span<double const> coordinates;  // [point][dimension]
  std::size_t dimensions = 0;

  [[nodiscard]] std::size_t count() const { return coordinates.size() / dimensions; }
  [[nodiscard]] std::span<double const> operator[](std::size_t point) const {
    return coordinates.subspan(point * dimensions, dimensions);
  }
};

/// How threads add their points to the clusters' sums.
enum class CentreUpdate {
  ordered,  // the only one whose bits do not depend on the threads and their timing
  atomics,
  global_cluster_locks,
  global_dimension_locks,
  team_cluster_locks,
  team_dimension_locks,
};

enum class KMeansLaunch {
  automatic,
  as_on_gpu,       // a thread for each point, in any execution space
  without_kokkos,  // on the calling thread, and so always ordered; chosen if Kokkos cannot start
};

struct KMeansOptions {
  std::size_t clusters = 0;
  std::span<double const> start = {};  // [cluster][dimension]; if empty, k-means++ chooses
  std::uint64_t seed = 1;              // of k-means++
  int max_iterations = 100;
  CentreUpdate update = CentreUpdate::ordered;
  KMeansLaunch launch = KMeansLaunch::automatic;
};

struct Clustering {
  std::vector<double> centres;  // [cluster][dimension]
  std::vector<int> labels;      // each point's nearest centre; of equally near ones, the first
  double inertia = 0;           // the sum of the squared distances to those
  int iterations = 0;
  bool converged = false;
};

/// An empty cluster restarts at the point that is farthest from its centre, so it stays empty only
/// if there are fewer distinct points than clusters. Throws std::invalid_argument if the sizes do
/// not match, if there are not 1 to count() clusters, or for a coordinate that is not within
/// ±1e140.
[[nodiscard]] Clustering kmeans(Points points, KMeansOptions const& options);

/// Where kmeans() runs, such as "OpenMP, 8 threads".
[[nodiscard]] std::string kmeans_space();
}  // namespace quarkloom::kernels
