// io/propagator_gaps.hpp: finds what was never written in a point-to-all propagator.
#pragma once
#include <cstddef>
#include <span>

#include "io/line_gaps.hpp"
#include "io/propagator_dataset.hpp"
#include "physics/vouched.hpp"

namespace quarkloom::io {
class PropagatorGaps {
 public:
  PropagatorGaps(physics::UsedSpins const& used, physics::Vouched vouched);

  /// The quick test, of sites as PropagatorDataset::read() stored them. If it fails, only
  /// check_slice() can tell.
  [[nodiscard]] bool looks_whole(PropagatorDataset const& dataset,
                                 std::span<std::byte const> sites) const;

  /// Reads a time slice, and throws InputError if it has a value that is not finite, or looks
  /// unwritten in whole or in part. A heavy quark's solution may fade to zero.
  void check_slice(PropagatorDataset const& dataset, int time) const;

 private:
  LineGaps gaps_;
  bool zeros_are_meant_;
};
}  // namespace quarkloom::io
