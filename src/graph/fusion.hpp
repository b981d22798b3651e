// graph/fusion.hpp: joins linear combinations that follow each other.
//
// Unfolding a table, summing its spins and packing the result are three passes over memory. If each
// serves only the next, one pass does them all.
#pragma once
#include "graph/dag.hpp"

namespace quarkloom::graph {
/// Also removes the nodes that nothing uses.
void fuse_combinations(Dag& dag);
}  // namespace quarkloom::graph
