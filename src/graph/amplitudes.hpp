// graph/amplitudes.hpp: chooses the states that the operators are made of, and lists the amplitudes
// between them that some matrix needs.
#pragma once
#include <cstdint>
#include <vector>

#include "graph/projection.hpp"
#include "graph/savings.hpp"
#include "tensor/expressions.hpp"
#include "tensor/id_sets.hpp"

namespace quarkloom::graph {
/// The amplitudes between two sums of labels, one for each of some pairs of patterns.
struct AmplitudeTable {
  tensor::SumId sink = 0, source = 0;
  tensor::SetId pairs = tensor::IdSets::empty;
  std::uint32_t first = 0;
};

struct Amplitudes {
  tensor::SumTable labels;
  std::vector<std::vector<tensor::Diagram> const*> diagrams;  // of each pair of patterns
  tensor::IdSets pair_sets;
  std::vector<AmplitudeTable> tables;
};

/// Writes the projection's matrices. Throws SizeError.
[[nodiscard]] Amplitudes find_amplitudes(tensor::Expressions const& expressions, Savings savings,
                                         Projection& projection);
}  // namespace quarkloom::graph
