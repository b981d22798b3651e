// graph/noises/expansion.hpp: turns the plan of one assignment of noises into that of the mean over
// all.
//
// The planner sees each stochastic line once. Here every table gains the members of
// graph/noises/states.hpp, and every coupling joins those whose noises differ.
#pragma once
#include <span>
#include <vector>

#include "graph/dag.hpp"
#include "graph/noises/states.hpp"

namespace quarkloom::graph {
/// What stands behind the inputs of such a plan.
class NoisyInputs {
 public:
  NoisyInputs() = default;
  NoisyInputs(NoisyInputs const&) = delete;
  NoisyInputs& operator=(NoisyInputs const&) = delete;
  virtual ~NoisyInputs() = default;

  [[nodiscard]] virtual NoisyLines lines_of(Node const& input) const = 0;

  [[nodiscard]] virtual bool vanishes(Node const& /*input*/, std::uint32_t /*member*/,
                                      Noises /*state*/) const {
    return false;
  }

  /// Adds the nodes that make it. Its members are those that do not vanish, with each planned
  /// member's states in turn.
  virtual NodeId add(Node const& input, NoiseStates const& states, Dag& dag) = 0;
};

/// Each pool must have enough noises for every diagram. Throws SizeError, also if the couplings
/// would have more than `most_entries`.
[[nodiscard]] Dag over_noises(Dag const& dag, std::span<NoisePool const> pools, NoisyInputs& inputs,
                              double most_entries);
}  // namespace quarkloom::graph
