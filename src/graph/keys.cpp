#include "graph/keys.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace quarkloom::graph {
Key Keys::of_labels(Frame const& frame, tensor::Sum const& labels, std::vector<bool>* symmetries) {
  std::uint64_t first = 0;
  std::uint64_t least = UINT64_MAX;
  for (std::size_t k = 0; k < frame.placements().size(); ++k) {
    std::uint64_t const hash = canonicaliser_->hash_of(labels, frame.placements()[k], placed_);
    if (k == 0) first = hash;
    if (symmetries != nullptr && hash != first) (*symmetries)[k] = false;
    least = std::min(least, hash);
  }
  return numbers_.number(mix(least, frame.skeleton())).id;
}

Key Keys::of_spins(Frame const& frame, tensor::Scope scope, tensor::SumId table) {
  tensor::SumId least = table;
  for (int move = 1; move < 2 * std::ssize(tensor::port_orders); ++move)
    least = std::min(least, spins_->moves.moved(table, move / 2, move % 2 == 1).id);
  return numbers_.number(mix(mix(frame.skeleton(), least), static_cast<unsigned>(scope))).id;
}

double Keys::distinct_spins(Frame const& frame, std::vector<bool> const& symmetries,
                            std::span<std::vector<tensor::SumId> const* const> tables) {
  constexpr std::size_t most_tried = 32;
  if (std::ranges::count(symmetries, true) < 2) return 1;
  std::size_t count = 1;
  for (auto const* list : tables) count *= list->size();
  std::size_t const tried = std::min(count, most_tried);
  CanonicalSpins words;
  std::vector<std::uint64_t> orbit;
  double share = 0;
  for (std::size_t k = 0; k < tried; ++k) {
    tensor::Spins spins{};
    std::size_t digits = tried == count ? k : mix(k, 0) % count;
    for (std::size_t vertex = 0; vertex < tables.size(); ++vertex) {
      spins[vertex] = (*tables[vertex])[digits % tables[vertex]->size()];
      digits /= tables[vertex]->size();
    }
    orbit.clear();
    for (std::size_t placement = 0; placement < symmetries.size(); ++placement) {
      if (!symmetries[placement]) continue;
      frame.to_canonical(spins, placement, *spins_, words);
      std::uint64_t& hash = orbit.emplace_back();
      for (auto const word : words) hash = mix(hash, word);
    }
    std::ranges::sort(orbit);
    share += 1.0 / static_cast<double>(std::unique(orbit.begin(), orbit.end()) - orbit.begin());
  }
  return std::max(share / tried, 1.0 / count);
}
}  // namespace quarkloom::graph
