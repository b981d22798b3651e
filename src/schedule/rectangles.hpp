// schedule/rectangles.hpp: covers a sparse set of pairs with dense rectangles.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace quarkloom::schedule {
using Pair = std::pair<std::uint32_t, std::uint32_t>;

/// Each of the lefts with each of the rights. Both are in ascending order.
struct Rectangle {
  std::vector<std::uint32_t> lefts, rights;

  [[nodiscard]] std::size_t size() const { return lefts.size() * rights.size(); }
};

/// Each pair lies in exactly one rectangle, and they hold no others. Greedily seeks many pairs for
/// each left and right.
[[nodiscard]] std::vector<Rectangle> cover_exactly(std::span<Pair const> pairs,
                                                   std::size_t most_lefts, std::size_t most_rights);

/// The same, except that a large rectangle which is mostly filled stays whole.
[[nodiscard]] std::vector<Rectangle> cover_loosely(std::span<Pair const> pairs);
}  // namespace quarkloom::schedule
