// graph/noises/pruning.hpp: removes the members of tables on which no trace depends.
#pragma once
#include "graph/dag.hpp"

namespace quarkloom::graph {
/// Inputs keep theirs. Every node must be in use.
void prune_members(Dag& dag);
}  // namespace quarkloom::graph
