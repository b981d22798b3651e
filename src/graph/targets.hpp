// graph/targets.hpp: writes the outputs in terms of the values of connected networks.
#pragma once
#include <vector>

#include "graph/dag.hpp"
#include "graph/families.hpp"
#include "graph/savings.hpp"
#include "graph/spin_context.hpp"

namespace quarkloom::graph {
/// Gives `dag` its projection and makes room for its values, which are the families' targets. Terms
/// of one amplitude that differ only in the labels of their largest network become one target.
/// Throws SizeError.
[[nodiscard]] std::vector<Family> find_targets(tensor::Expressions const& expressions,
                                               tensor::Canonicaliser& canonicaliser,
                                               SpinContext& spins, Savings savings, Dag& dag);
}  // namespace quarkloom::graph
