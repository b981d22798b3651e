// schedule/tiling.hpp: slices every tensor, for budgets that a single step would exceed.
#pragma once
#include <cstddef>

#include "graph/dag.hpp"

namespace quarkloom::schedule {
/// The same outputs from at most `tiles` tiles along each axis, of at least 2 values each.
[[nodiscard]] graph::Dag tile(graph::Dag const& dag, std::size_t tiles);

/// Copies the tile that an input node of a tiled DAG stands for out of one of its whole blocks.
void cut_tile(graph::Dag const& dag, graph::Node const& node, Complex const* block, Complex* out);
}  // namespace quarkloom::schedule
