// graph/spin_context.hpp: the numbers by which all families know spin tables, choices of one for
// each vertex, and sets of either.
#pragma once
#include <algorithm>
#include <span>

#include "tensor/id_sets.hpp"
#include "tensor/network.hpp"
#include "tensor/spin_moves.hpp"
#include "tensor/splitter.hpp"

namespace quarkloom::graph {
class SpinContext {
 public:
  explicit SpinContext(tensor::SumTable spin_tables) : tables(std::move(spin_tables)) {}
  SpinContext(SpinContext const&) = delete;
  SpinContext& operator=(SpinContext const&) = delete;
  ~SpinContext() = default;

  std::uint32_t id_of(tensor::Spins const& spins, int vertices) {
    return choices_.intern(std::span(spins).first(vertices)).id;
  }
  [[nodiscard]] tensor::Spins choice(std::uint32_t id) const {
    tensor::Spins spins{};
    std::ranges::copy(choices_[id], spins.begin());
    return spins;
  }

  tensor::SumTable tables;
  tensor::SpinMoves moves{tables};
  tensor::Splitter splitter{tables};
  tensor::IdSets sets;

 private:
  tensor::Interner choices_;
};
}  // namespace quarkloom::graph
