// graph/keys.hpp: names for intermediates, by which the search sees what families have in common.
//
// An intermediate exists if both its labels and its spins do. They are named apart, since their
// combinations would be far too many.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "graph/frame.hpp"

namespace quarkloom::graph {
/// Made from a hash. A collision could mislead the search, but never change a result.
using Key = std::uint32_t;

class Keys {
 public:
  Keys(tensor::Canonicaliser& canonicaliser, SpinContext& spins)
      : canonicaliser_(&canonicaliser), spins_(&spins) {}

  /// Clears in `symmetries` the placements that give other labels than the first does.
  [[nodiscard]] Key of_labels(Frame const& frame, tensor::Sum const& labels,
                              std::vector<bool>* symmetries = nullptr);

  /// For one vertex's table, whatever the order of its ports.
  [[nodiscard]] Key of_spins(Frame const& frame, tensor::Scope scope, tensor::SumId table);

  /// The share of all combinations of the vertices' tables that these symmetries leave distinct.
  [[nodiscard]] double distinct_spins(Frame const& frame, std::vector<bool> const& symmetries,
                                      std::span<std::vector<tensor::SumId> const* const> tables);

  [[nodiscard]] std::size_t size() const { return numbers_.size(); }

 private:
  tensor::Canonicaliser* canonicaliser_;
  SpinContext* spins_;
  tensor::HashNumbers numbers_;
  tensor::Sum placed_;
};
}  // namespace quarkloom::graph
