// graph/families.hpp: gathers the pieces that have one shape, so that they are planned together.
#pragma once
#include <cstdint>
#include <vector>

#include "graph/dag.hpp"
#include "graph/savings.hpp"
#include "tensor/canonical.hpp"
#include "tensor/network.hpp"

namespace quarkloom::graph {
/// One network, to be evaluated for several sums of labels.
struct Family {
  tensor::Network network;
  tensor::Slots antisymmetric_vertices = 0;
  std::vector<tensor::Scope> scopes;  // of each slot
  tensor::SumTable labels;
  std::vector<tensor::SumId> targets;
  std::vector<std::uint32_t> values;  // of each target, in Dag::values
};

/// Makes room for the families' values in `dag`, and writes its outputs in terms of them. Diagrams
/// of one output that differ only in the labels of their largest piece become one target.
[[nodiscard]] std::vector<Family> gather_families(tensor::Expressions const& expressions,
                                                  tensor::Canonicaliser& canonicaliser,
                                                  Savings savings, Dag& dag);
}  // namespace quarkloom::graph
