#include "tensor/id_sets.hpp"

#include <iterator>

namespace quarkloom::tensor {
SetId IdSets::of(std::vector<std::uint32_t> ids) {
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  auto const [id, is_new] = ids_.intern(ids);
  if (is_new) sets_.emplace_back(ids.begin(), ids.end());
  return id;
}

SetId IdSets::join(SetId a, SetId b) {
  if (a == b || a == empty || b == empty) return std::max(a, b);
  auto const [at, is_new] = unions_.try_emplace(std::uint64_t{a} << 32U | b);
  if (is_new) {
    std::vector<std::uint32_t> ids;
    std::ranges::set_union(sets_[a], sets_[b], std::back_inserter(ids));
    at->second = of(std::move(ids));
  }
  return at->second;
}
}  // namespace quarkloom::tensor
