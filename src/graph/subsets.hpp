// graph/subsets.hpp: the parts of a network that could be intermediates, and the ways to join them.
#pragma once
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "tensor/network.hpp"
#include "tensor/splitter.hpp"
#include "tensor/steps.hpp"

namespace quarkloom::graph {
/// A bit for each tensor::Edge.
using Edges = std::uint64_t;

struct Subset {
  tensor::Slots slots = 0;
  Edges open = 0;
  std::vector<std::pair<int, int>> splits;  // earlier subsets that make up this one
};

/// Thrown if every order needs an intermediate of more than the allowed rank.
class RankError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Connected subsets, each after its parts: the single slots first, the whole network last. Their
/// rank is bounded by the least that lets the network be contracted.
[[nodiscard]] std::vector<Subset> find_subsets(tensor::Network const& network, bool meet_in_middle,
                                               int most_rank = tensor::max_rank);

[[nodiscard]] Edges edges_of_vertex(tensor::Network const& network, int vertex);

/// The spin indices of `vertex` that lie in `slots`. They are summed over if the vertex and all its
/// lines lie there too, or with `spin_sums` if there are several; otherwise each value is kept
/// apart, which lets different spin tables share the intermediate.
[[nodiscard]] tensor::Part spin_part(tensor::Network const& network, tensor::Slots slots,
                                     int vertex, bool spin_sums);

[[nodiscard]] tensor::Part label_part(tensor::Network const& network, tensor::Slots slots,
                                      bool summed);

/// Two indices of a product in which an operand is antisymmetric, or none. Only half of their
/// values need to be computed or summed over.
[[nodiscard]] Edges antisymmetric_pair(tensor::Network const& network,
                                       tensor::Slots antisymmetric_vertices, Subset const& left,
                                       Subset const& right);
}  // namespace quarkloom::graph
