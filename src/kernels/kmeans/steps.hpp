// kernels/kmeans/steps.hpp: the two parallel halves of a Lloyd iteration.
#pragma once
#include <memory>
#include <span>

#include "kernels/kmeans/kmeans.hpp"

namespace quarkloom::kernels {
/// Keeps its turn at Kokkos while it lives. The points must live as long.
class LloydSteps {
 public:
  LloydSteps(Points points, KMeansOptions const& options);
  LloydSteps(LloydSteps const&) = delete;
  LloydSteps& operator=(LloydSteps const&) = delete;
  ~LloydSteps();

  /// Labels each point with the nearest of up to `clusters` centres. Returns whether any changed.
  bool assign(std::span<double const> centres);

  [[nodiscard]] std::span<int const> labels();
  /// Squared, from each point to its centre.
  [[nodiscard]] std::span<double const> distances();
  /// For each cluster, the sums of its points' coordinates and then their number.
  [[nodiscard]] std::span<double const> sums();

 private:
  struct State;
  std::unique_ptr<State> state_;
};
}  // namespace quarkloom::kernels
