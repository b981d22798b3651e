// kernels/elementals/at_rest.hpp: sums strips without a phase, as matrix products on the calling
// thread.
#pragma once
#include "kernels/elementals/loops.hpp"

namespace quarkloom::kernels {
/// More right vectors in one call would leave the second-level cache.
inline constexpr std::size_t most_rights_at_rest = 128;

/// Keeps its buffers, since fresh pages would cost a tenth of the time.
class SumAtRest {
 public:
  explicit SumAtRest(std::size_t most_rights);

  /// Sets [strip, lane, k - `first_right`] to the sums over some consecutive sites. The strips must
  /// end at one k, and `first_right` must be a multiple of 8 that none begins before.
  void operator()(Factors factors, std::size_t sites, std::span<Strip const> strips,
                  std::size_t first_right, std::vector<Complex>& sums);

 private:
  AlignedDoubles left_, left_panels_, right_panels_;
};
}  // namespace quarkloom::kernels
