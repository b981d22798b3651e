// study/stochastic/pools.hpp: what a study's diagrams take from each pool of noises.
#pragma once
#include <map>
#include <set>
#include <string>

#include "deck/deck.hpp"
#include "inputs/inputs.hpp"
#include "wick/expand.hpp"

namespace quarkloom::study {
struct PoolUse {
  std::set<int> kinds;  // of physics::line_kinds
  /// The kinds again, by the sides that a line goes to and from as it is stored.
  std::map<std::pair<physics::Side, physics::Side>, std::set<int>> lines;
  int noises = 0;  // the most that one diagram takes
};
using PoolUses = std::map<int, PoolUse>;  // by index into the deck's

[[nodiscard]] PoolUses pools_in_use(wick::Expansion const& expansion);

/// Adds a problem for each pool that is too small, and for each two that overlap.
void check_pools(PoolUses const& pools, deck::Deck const& deck, Problems& problems);

/// "forward and backward".
[[nodiscard]] std::string name_kinds(PoolUse const& use);

/// For `plan`.
[[nodiscard]] std::string describe_pools(PoolUses const& pools, deck::Deck const& deck);

[[nodiscard]] formats::NoisePaths noise_paths(deck::Pool const& pool, Config const& config,
                                              int noise);
}  // namespace quarkloom::study
