// graph/noises/expansion.hpp: turns the plan of one assignment of noises into that of the mean over
// all.
//
// The planner sees each stochastic line once. Here every table gains the members of
// graph/noises/states.hpp, and every coupling joins those whose noises differ.
#pragma once
#include <span>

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

  /// Adds the nodes that make it. Member m in the state s is member m * states.size() + s.
  virtual NodeId add(Node const& input, NoiseStates const& states, Dag& dag) = 0;
};

/// `noises` has the number of each pool, which must be enough for every diagram. Throws SizeError.
[[nodiscard]] Dag over_noises(Dag const& dag, std::span<int const> noises, NoisyInputs& inputs);
}  // namespace quarkloom::graph
