// graph/topologies.hpp: sorts the diagrams of several pairs of patterns by how they join the
// hadrons. What is left of their flavors and spins is a sparse table of weights, which serves all
// momenta.
#pragma once
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "graph/amplitudes.hpp"

namespace quarkloom::graph {
/// A product of connected networks, with the positions of their labels.
struct Topology {
  /// For each factor, pieces that differ in their spins alone.
  std::vector<std::vector<std::uint32_t>> pieces;
  /// Times `scale`. Its amplitudes count the pairs of patterns, and its other indices those pieces.
  std::uint32_t weights = 0;
  Complex scale;
};

class TopologyFinder {
 public:
  /// Proportional weights get one place in `weights`. Without `joint_spins`, each factor has one
  /// piece.
  TopologyFinder(tensor::Expressions const& expressions, bool joint_spins,
                 std::vector<SpinWeights>& weights);

  [[nodiscard]] std::vector<Topology> find(Amplitudes const& amplitudes, tensor::SetId pairs);

 private:
  void intern(SpinWeights weights, Topology& topology);

  tensor::Expressions const* expressions_;
  std::vector<SpinWeights>* weights_;
  std::vector<std::uint32_t> spinless_;  // of each piece: the same for all its spins
  std::unordered_multimap<std::uint64_t, std::uint32_t> by_hash_;
};
}  // namespace quarkloom::graph
