// wick/topologies.hpp: Wick contractions without their momenta, cut into connected pieces.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "tensor/canonical.hpp"
#include "tensor/network.hpp"

namespace quarkloom::wick {
class Topologies {
 public:
  explicit Topologies(tensor::Expressions& expressions);

  /// Equal for networks with the same lines between the same vertices, whatever the flavors were.
  std::uint32_t id_of(tensor::Network network);

  /// The topology with these labels, as a multiple of a product of canonical pieces. Empty if a
  /// symmetry makes it vanish.
  std::optional<tensor::Diagram> fill(std::uint32_t topology, tensor::SumEntry const& labels);

 private:
  std::uint32_t component_id(tensor::Network const& network, tensor::Slots vertices);

  tensor::Expressions* expressions_;
  tensor::Canonicaliser canonicaliser_;
  tensor::Interner component_ids_;
  std::vector<tensor::Form> components_;  // placements number the vertices as the topology does
  tensor::Interner topologies_;           // lists of components
  tensor::Interner piece_ids_;
  std::vector<std::uint32_t> words_, product_;
};
}  // namespace quarkloom::wick
