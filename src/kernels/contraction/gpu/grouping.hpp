// kernels/contraction/gpu/grouping.hpp: gathers pieces of work that have operands in common, so
// that a team loads those once.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

namespace quarkloom::kernels {
/// Operands are numbered from 0. An even number is on the left, and an odd one on the right.
using Operands = std::vector<std::uint32_t>;

struct Group {
  std::vector<std::uint32_t> pieces;
  std::array<Operands, 2> sides;
};

/// No group has more than `capacity` operands on a side, unless its only piece does. The operands
/// of a piece must be distinct.
[[nodiscard]] std::vector<Group> group_by_operands(std::vector<Operands> const& pieces,
                                                   std::size_t capacity);
}  // namespace quarkloom::kernels
