// graph/subsets.hpp: the parts of a network that could be intermediates, and the ways to join them.
#pragma once
#include <cstdint>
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

/// Connected subsets, each after its parts: the single slots first, the whole network last. Their
/// rank is bounded by the least that lets the network be contracted. Throws RankError.
[[nodiscard]] std::vector<Subset> find_subsets(tensor::Network const& network, bool meet_in_middle,
                                               int most_rank = tensor::max_rank);

[[nodiscard]] Edges edges_of_vertex(tensor::Network const& network, int vertex);

/// A bit for each port of `vertex` whose line lies in `slots`. These are its spin indices there.
[[nodiscard]] std::uint16_t ports_with_lines(tensor::Network const& network, tensor::Slots slots,
                                             int vertex);

/// At which vertices an intermediate is summed with the spin table. Where it is not, each value of
/// the spins is a member of its own, which different spin tables can share.
enum class SpinSums : std::uint8_t {
  none,
  inner,  // those that it holds with all their lines
  all,    // also those of which it holds several lines
};
[[nodiscard]] bool sums_spins(tensor::Network const& network, tensor::Slots slots, int vertex,
                              SpinSums sums);

[[nodiscard]] tensor::Part label_part(tensor::Network const& network, tensor::Slots slots,
                                      bool summed);

/// Two indices of a product in which an operand is antisymmetric, or none. Only half of their
/// values need to be computed or summed over.
[[nodiscard]] Edges antisymmetric_pair(tensor::Network const& network,
                                       std::uint64_t antisymmetric_ports, Subset const& left,
                                       Subset const& right);
}  // namespace quarkloom::graph
