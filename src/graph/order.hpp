// graph/order.hpp: the chosen way to evaluate each family, as a tree of parts of its network.
#pragma once
#include <cstdint>
#include <vector>

#include "graph/families.hpp"
#include "graph/frame.hpp"
#include "graph/search.hpp"

namespace quarkloom::graph {
/// An input, a linear combination of `left`, or a product of `left` and `right`.
struct Contraction {
  static constexpr std::uint32_t none = UINT32_MAX;

  Family* family;
  tensor::Subnetwork part;
  tensor::Part labels;
  Frame frame;
  std::uint32_t left = none, right = none;
  Edges pair = 0;  // see antisymmetric_pair()

  [[nodiscard]] tensor::Part spins_at(int vertex) const {
    return {ports_with_lines(family->network, part.slots, vertex),
            tensor::has(part.summed, vertex)};
  }
};

struct Orders {
  std::vector<Contraction> contractions;  // family by family, each after its operands
  std::vector<std::uint32_t> roots;

  void add(Family& family, Space const& space, Tree const& tree,
           tensor::Canonicaliser& canonicaliser);
};
}  // namespace quarkloom::graph
