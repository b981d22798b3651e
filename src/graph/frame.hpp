// graph/frame.hpp: a part of a family's network, and how its spins are numbered in the canonical
// form.
#pragma once
#include <cstdint>
#include <vector>

#include "graph/spin_context.hpp"
#include "tensor/canonical.hpp"

namespace quarkloom::graph {
/// A member's spins in canonical order: the table at each position, then the spin at each loose
/// end.
using CanonicalSpins = std::vector<std::uint32_t>;

class Frame {
 public:
  /// The part may also be a single line.
  Frame(tensor::Network const& network, tensor::Subnetwork part,
        tensor::Canonicaliser& canonicaliser);

  [[nodiscard]] std::uint32_t skeleton() const { return form_.skeleton; }
  [[nodiscard]] std::vector<tensor::Placement> const& placements() const {
    return form_.placements;
  }
  /// The open indices in canonical order.
  [[nodiscard]] std::vector<tensor::Edge> const& edges(std::size_t placement) const {
    return edges_[placement].all;
  }

  /// The member, conjugated if the placement says so, is the returned multiple of the canonical
  /// one.
  Complex to_canonical(tensor::Spins const& spins, std::size_t placement, SpinContext& context,
                       CanonicalSpins& words) const;
  [[nodiscard]] tensor::Spins from_canonical(std::span<std::uint32_t const> words,
                                             std::size_t placement, SpinContext& context) const;

 private:
  int vertices_;
  tensor::Form form_;
  std::vector<tensor::OpenEdges> edges_;
};
}  // namespace quarkloom::graph
