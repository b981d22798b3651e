// comm/units.hpp: cuts a campaign into the units that ranks take one after another.
#pragma once
#include <cstddef>
#include <vector>

namespace quarkloom::comm {
/// A run of one configuration's time pairs.
struct Unit {
  std::size_t config = 0;  // index into the groups
  std::size_t first = 0, count = 0;
};

/// `groups` gives, for each configuration, the numbers of its pairs that share source times. Units
/// are whole configurations while much work is left, then whole groups, and parts of groups only
/// toward the end, so that inputs are read by few ranks and yet all ranks finish together.
[[nodiscard]] std::vector<Unit> make_units(std::vector<std::vector<std::size_t>> const& groups,
                                           int ranks);
}  // namespace quarkloom::comm
