#include "graph/topologies.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace quarkloom::graph {
TopologyFinder::TopologyFinder(tensor::Expressions const& expressions, bool joint_spins,
                               std::vector<SpinWeights>& weights)
    : expressions_(&expressions), weights_(&weights) {
  tensor::Interner ids;
  std::vector<std::uint32_t> words;
  for (auto const& [shape, arguments, spins] : expressions.pieces) {
    words.assign(1, joint_spins ? shape : spinless_.size());
    for (int k = 0; k < expressions.shapes[shape].vertices(); ++k)
      words.push_back(std::uint32_t{arguments[k].position} << 16U | arguments[k].variant);
    spinless_.push_back(ids.intern(words).id);
  }
}

void TopologyFinder::intern(SpinWeights weights, Topology& topology) {
  topology.scale = weights.coefficients.front();
  Complex const inverse = 1.0 / topology.scale;
  for (auto& coefficient : weights.coefficients) coefficient *= inverse;
  std::uint64_t hash = weights.factors;
  for (auto const index : weights.indices) hash = mix(hash, index);
  for (auto const coefficient : weights.coefficients) hash = tensor::mix_value(hash, coefficient);
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at) {
    auto const& known = (*weights_)[at->second];
    if (known.factors == weights.factors && known.indices == weights.indices &&
        std::ranges::equal(known.coefficients, weights.coefficients, tensor::equal_to_rounding)) {
      topology.weights = at->second;
      return;
    }
  }
  topology.weights = weights_->size();
  by_hash_.emplace(hash, topology.weights);
  weights_->push_back(std::move(weights));
}

std::vector<Topology> TopologyFinder::find(Amplitudes const& amplitudes, tensor::SetId pairs) {
  std::vector<Topology> topologies;
  std::vector<SpinWeights> weights;
  tensor::Interner topology_ids;
  tensor::Interner piece_ids;              // a topology, a factor and a piece
  std::vector<std::uint32_t> piece_index;  // of each of those, within its factor
  std::vector<std::uint32_t> pieces;
  std::vector<std::uint32_t> key;
  for (std::uint32_t amplitude = 0; auto const pair : amplitudes.pair_sets[pairs]) {
    for (auto const& [coefficient, product] : *amplitudes.diagrams[pair]) {
      pieces.assign(expressions_->products[product].begin(), expressions_->products[product].end());
      std::ranges::sort(pieces, {}, [&](auto id) { return std::pair(spinless_[id], id); });
      key.clear();
      for (auto const piece : pieces) key.push_back(spinless_[piece]);
      auto const [id, is_new] = topology_ids.intern(key);
      if (is_new) {
        topologies.emplace_back().pieces.resize(pieces.size());
        weights.push_back({static_cast<std::uint32_t>(pieces.size())});
      }
      weights[id].coefficients.push_back(coefficient);
      weights[id].indices.push_back(amplitude);
      for (std::uint32_t factor = 0; factor < pieces.size(); ++factor) {
        auto const found = piece_ids.intern(std::array{id, factor, pieces[factor]});
        if (found.is_new) {
          piece_index.push_back(topologies[id].pieces[factor].size());
          topologies[id].pieces[factor].push_back(pieces[factor]);
        }
        weights[id].indices.push_back(piece_index[found.id]);
      }
    }
    ++amplitude;
  }
  for (std::size_t k = 0; k < topologies.size(); ++k) intern(std::move(weights[k]), topologies[k]);
  return topologies;
}
}  // namespace quarkloom::graph
