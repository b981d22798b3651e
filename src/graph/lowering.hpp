// graph/lowering.hpp: makes a node for each table, from the inputs upwards, and the values' traces.
#pragma once
#include <span>

#include "graph/savings.hpp"
#include "graph/tables.hpp"

namespace quarkloom::graph {
/// `extents` are those of each kind of edge.
void lower(Orders const& orders, Tables const& tables, SpinAlgebra& spins,
           tensor::Catalog const& catalog, std::span<std::size_t const> extents, Savings savings,
           Dag& dag);
}  // namespace quarkloom::graph
