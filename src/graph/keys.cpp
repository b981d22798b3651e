#include "graph/keys.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/hash.hpp"
#include "graph/subsets.hpp"

namespace quarkloom::graph {
Keys::Slot& Keys::slot_of(std::uint64_t hash) {
  std::size_t at = hash;
  for (;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.hash == hash || slot.hash == 0) return slot;
  }
}

Key Keys::key_of(std::uint64_t hash) {
  if (2 * size_ > slots_.size()) {
    for (auto const& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (old.hash != 0) slot_of(old.hash) = old;
    }
  }
  hash = std::max<std::uint64_t>(hash, 1);
  Slot& slot = slot_of(hash);
  if (slot.hash == 0) slot = {hash, static_cast<Key>(size_++)};
  return slot.key;
}

std::vector<Key> Keys::of(tensor::Network const& network, tensor::Slots slots, bool spin_sums,
                          std::span<tensor::Sum const* const> labels, std::size_t most_spins) {
  std::vector<std::vector<tensor::SumId> const*> choices;
  std::size_t count = 1;
  for (int vertex = 0; vertex < network.vertices(); ++vertex) {
    choices.push_back(
        &spins_->of(network.spins[vertex], spin_part(network, slots, vertex, spin_sums)));
    count *= choices.back()->size();
  }

  // Most spin members have the same few placements.
  using Vertices = decltype(tensor::Placement::vertices);
  std::map<std::tuple<bool, Vertices, Vertices>, std::vector<std::uint64_t>> placed;
  auto const hashes_under = [&](tensor::Placement const& placement) -> auto const& {
    auto& hashes = placed[{placement.conjugate, placement.vertices, placement.orders}];
    for (auto const* member : labels.subspan(hashes.size())) {
      auto sum = canonicaliser_->place(*member, placement);
      tensor::normalise(sum);
      hashes.push_back(tensor::hash_of(sum));
    }
    return hashes;
  };

  std::vector<Key> keys;
  std::vector<std::uint64_t> least;
  std::size_t const taken = std::min(count, most_spins);
  for (std::size_t k = 0; k < taken; ++k) {
    tensor::Spins tables{};
    std::size_t digits = taken == count ? k : mix(k, 0) % count;
    for (int vertex = 0; vertex < network.vertices(); ++vertex) {
      tables[vertex] = (*choices[vertex])[digits % choices[vertex]->size()];
      digits /= choices[vertex]->size();
    }
    auto const form = canonicaliser_->form(network, slots, tables);
    least.assign(labels.size(), UINT64_MAX);
    for (auto const& placement : form.placements) {
      std::ranges::transform(least, hashes_under(placement), least.begin(),
                             [](auto a, auto b) { return std::min(a, b); });
    }
    for (auto const hash : least) keys.push_back(key_of(mix(hash, form.skeleton)));
  }
  return keys;
}
}  // namespace quarkloom::graph
