// physics/used_spins.hpp: the spin blocks of a quark's lines that its diagrams depend on.
#pragma once
#include <array>
#include <bitset>
#include <cstddef>

#include "physics/spin.hpp"

namespace quarkloom::physics {
/// Bit 4 a + b stands for sink spin a and source spin b.
using SpinBlocks = std::bitset<std::size_t{spins} * spins>;

/// The bases differ: Pp selects two spins in one, and (1 + g5) / 2 selects two in the other.
struct UsedSpins {
  std::array<SpinBlocks, 2> by_basis{~SpinBlocks{}, ~SpinBlocks{}};

  [[nodiscard]] SpinBlocks& in(GammaBasis basis) {
    return by_basis.at(static_cast<std::size_t>(basis));
  }
  [[nodiscard]] SpinBlocks in(GammaBasis basis) const {
    return by_basis.at(static_cast<std::size_t>(basis));
  }
  bool operator==(UsedSpins const&) const = default;
};
}  // namespace quarkloom::physics
