#include "graph/subsets.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <string>

#include "graph/limits.hpp"

namespace quarkloom::graph {
namespace {
using tensor::bit;
using tensor::has;

// Keeps the search quadratic for networks of many baryons. Two baryons a side stay below it.
constexpr std::size_t most_subsets_per_size = 96;

int rank_of(Subset const& subset) { return std::popcount(subset.open); }

std::vector<Subset> single_slots(tensor::Network const& network) {
  std::vector<Subset> subsets;
  subsets.reserve(network.slots());
  for (int vertex = 0; vertex < network.vertices(); ++vertex) {
    subsets.push_back({bit(vertex), edges_of_vertex(network, vertex), {}});
  }
  for (auto const& line : network.lines) {
    subsets.push_back(
        {bit(static_cast<int>(subsets.size())), bit(line.ends[0]) | bit(line.ends[1]), {}});
  }
  return subsets;
}

std::vector<Subset> subsets_up_to(tensor::Network const& network, int rank, bool meet_in_middle) {
  std::vector<Subset> subsets = single_slots(network);
  std::vector<int> first_of_size{0, 0, network.slots()};
  for (int size = 2; size <= network.slots(); ++size) {
    std::map<tensor::Slots, Subset> found;
    for (int small = 1; small <= (meet_in_middle ? size / 2 : 1); ++small) {
      for (int a = first_of_size[small]; a < first_of_size[small + 1]; ++a) {
        int const end = first_of_size[size - small + 1];
        for (int b = std::max(a + 1, first_of_size[size - small]); b < end; ++b) {
          auto const& left = subsets[a];
          auto const& right = subsets[b];
          if ((left.slots & right.slots) != 0 || (left.open & right.open) == 0) continue;
          Subset const joined{left.slots | right.slots, left.open ^ right.open, {}};
          if (rank_of(joined) > rank) continue;
          found.try_emplace(joined.slots, joined).first->second.splits.emplace_back(a, b);
        }
      }
    }
    for (auto& [slots, subset] : found) subsets.push_back(std::move(subset));
    std::ranges::stable_sort(subsets.begin() + first_of_size[size], subsets.end(), {}, rank_of);
    subsets.resize(std::min(subsets.size(), first_of_size[size] + most_subsets_per_size));
    first_of_size.push_back(static_cast<int>(subsets.size()));
  }
  return subsets;
}

Edges lowest_two(Edges edges) {
  while (std::popcount(edges) > 2) edges = edges & ~std::bit_floor(edges);
  return std::popcount(edges) == 2 ? edges : 0;
}
}  // namespace

std::vector<Subset> find_subsets(tensor::Network const& network, bool meet_in_middle,
                                 int most_rank) {
  for (int rank = std::ranges::max(network.ports); rank <= most_rank; ++rank) {
    auto subsets = subsets_up_to(network, rank, meet_in_middle);
    if (subsets.back().slots == tensor::all_slots(network)) return subsets;
  }
  throw RankError("a tensor with more than " + std::to_string(most_rank) + " vector indices");
}

Edges edges_of_vertex(tensor::Network const& network, int vertex) {
  Edges edges = 0;
  for (int port = 0; port < network.ports[vertex]; ++port)
    edges |= bit(network.index_at(tensor::edge_at(vertex, port)));
  return edges;
}

std::uint16_t ports_with_lines(tensor::Network const& network, tensor::Slots slots, int vertex) {
  unsigned ports = 0;
  int slot = network.vertices();
  for (auto const& line : network.lines) {
    if (!has(slots, slot++)) continue;
    for (auto const edge : line.ends) {
      if (tensor::vertex_of(edge) == vertex) ports |= bit(tensor::port_of(edge));
    }
  }
  return ports;
}

bool sums_spins(tensor::Network const& network, tensor::Slots slots, int vertex, SpinSums sums) {
  // A line from a vertex to itself is still an input.
  if (sums == SpinSums::none || std::has_single_bit(slots)) return false;
  std::uint16_t const ports = ports_with_lines(network, slots, vertex);
  if (sums == SpinSums::all) return std::popcount(ports) > 1;
  return has(slots, vertex) && std::popcount(ports) == network.ports[vertex];
}

tensor::Part label_part(tensor::Network const& network, tensor::Slots slots, bool summed) {
  return {static_cast<std::uint16_t>(slots & (bit(network.vertices()) - 1)), summed};
}

Edges antisymmetric_pair(tensor::Network const& network, std::uint64_t antisymmetric_ports,
                         Subset const& left, Subset const& right) {
  if (antisymmetric_ports == 0) return 0;
  Edges antisymmetric = 0;
  for (auto rest = antisymmetric_ports; rest != 0; rest &= rest - 1)
    antisymmetric |= bit(network.index_at(std::countr_zero(rest)));
  Edges const inner = left.open & right.open;
  for (Edges const group : {inner, left.open ^ right.open}) {
    for (int vertex = 0; vertex < network.vertices(); ++vertex) {
      if (!has(left.slots | right.slots, vertex)) continue;
      Edges const pair = lowest_two(edges_of_vertex(network, vertex) & antisymmetric & group);
      if (pair != 0) return pair;
    }
  }
  return 0;
}
}  // namespace quarkloom::graph
