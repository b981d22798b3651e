// tensor/id_sets.hpp: sets of numbers, each known by a number of its own. Many tables have the same
// members, and work on their sets is then done once.
#pragma once
#include <algorithm>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "tensor/interner.hpp"

namespace quarkloom::tensor {
using SetId = std::uint32_t;

class IdSets {
 public:
  static constexpr SetId empty = 0;

  IdSets() { of({}); }

  /// `ids` may be in any order, and repeat.
  SetId of(std::vector<std::uint32_t> ids);
  SetId join(SetId a, SetId b);

  /// In ascending order. References stay valid.
  [[nodiscard]] std::vector<std::uint32_t> const& operator[](SetId set) const { return sets_[set]; }
  [[nodiscard]] std::uint32_t position(SetId set, std::uint32_t id) const {
    return std::ranges::lower_bound(sets_[set], id) - sets_[set].begin();
  }

 private:
  Interner ids_;
  std::deque<std::vector<std::uint32_t>> sets_;
  std::unordered_map<std::uint64_t, SetId> unions_;
};
}  // namespace quarkloom::tensor
