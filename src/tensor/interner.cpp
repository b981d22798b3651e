#include "tensor/interner.hpp"

#include <algorithm>
#include <utility>

#include "core/hash.hpp"

namespace quarkloom::tensor {
std::size_t Interner::slot_of(Words words) const {
  std::uint64_t hash = 0;
  for (auto const word : words) hash = hash * 0x9e3779b97f4a7c15U + word + 1;
  std::size_t const mask = slots_.size() - 1;
  std::size_t slot = mix(hash, words.size()) & mask;
  while (slots_[slot] != vacant && !std::ranges::equal((*this)[slots_[slot]], words)) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

std::optional<std::uint32_t> Interner::find(Words words) const {
  auto const id = slots_[slot_of(words)];
  return id == vacant ? std::nullopt : std::optional(id);
}

Interner::Found Interner::intern(Words words) {
  std::size_t const slot = slot_of(words);
  if (slots_[slot] != vacant) return {slots_[slot], false};
  auto const id = static_cast<std::uint32_t>(size());
  slots_[slot] = id;
  words_.insert(words_.end(), words.begin(), words.end());
  starts_.push_back(words_.size());
  if (2 * size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), vacant);
    for (std::uint32_t old = 0; old <= id; ++old) slots_[slot_of((*this)[old])] = old;
  }
  return {id, true};
}

HashNumbers::Slot& HashNumbers::slot_of(std::uint64_t hash) {
  for (std::size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.hash == hash || slot.hash == 0) return slot;
  }
}

Interner::Found HashNumbers::number(std::uint64_t hash) {
  if (2 * size_ > slots_.size()) {
    for (auto const& old : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (old.hash != 0) slot_of(old.hash) = old;
    }
  }
  hash = std::max<std::uint64_t>(hash, 1);
  Slot& slot = slot_of(hash);
  bool const is_new = slot.hash == 0;
  if (is_new) slot = {hash, static_cast<std::uint32_t>(size_++)};
  return {slot.number, is_new};
}
}  // namespace quarkloom::tensor
