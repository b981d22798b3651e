// schedule/order.hpp: puts the items of one scope in an order that keeps few tensors alive.
//
// Every item follows those that it needs. For X = A B, Y = A C and a trace of each, the order X,
// its trace, Y, its trace holds one result at a time, where X, Y and then both traces holds two.
// The best order is too dear to find, so the caller tries each heuristic and keeps the lowest peak.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "schedule/items.hpp"

namespace quarkloom::schedule {
enum class Heuristic : std::uint8_t {
  depth_first,  // the results in the planner's order, each with what it needs
  newest,       // use up the tensor that was made last
  oldest,       // use up the tensor that has waited longest
  cheapest,     // use up the tensor for which that adds least memory
};
inline constexpr std::array heuristics{Heuristic::cheapest, Heuristic::depth_first,
                                       Heuristic::newest, Heuristic::oldest};

struct Order {
  std::vector<ItemId> items;
  std::size_t peak_bytes = 0;  // of the scope's own tensors, one item at a time
};

/// Under every heuristic, an item that adds no memory is done as soon as it is ready.
[[nodiscard]] Order find_order(Items const& items, tensor::Scope scope, Heuristic heuristic);
}  // namespace quarkloom::schedule
