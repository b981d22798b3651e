// inputs/propagator_gaps.hpp: finds what was never written in a point-to-all propagator.
#pragma once
#include <cstddef>
#include <span>

#include "formats/chroma_propagator.hpp"
#include "inputs/line_gaps.hpp"
#include "physics/vouched.hpp"

namespace quarkloom::inputs {
inline constexpr int colours = 3;

class PropagatorGaps {
 public:
  PropagatorGaps(physics::UsedSpins const& used, physics::Vouched vouched);

  /// The quick test, of sites as PropagatorDataset::read() stored them. If it fails, only
  /// check_slice() can tell.
  [[nodiscard]] bool looks_whole(formats::PropagatorDataset const& dataset,
                                 std::span<std::byte const> sites) const;

  /// Reads a time slice, and throws InputError if it has a value that is not finite, or looks
  /// unwritten in whole or in part. A heavy quark's solution may fade to zero.
  void check_slice(formats::PropagatorDataset const& dataset, int time) const;

 private:
  LineGaps gaps_;
  bool zeros_are_meant_;
};
}  // namespace quarkloom::inputs
