// wick/topologies.hpp: Wick contractions without their spins and labels, cut into connected pieces.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "tensor/canonical.hpp"
#include "tensor/expressions.hpp"
#include "tensor/spin_moves.hpp"

namespace quarkloom::wick {
/// What stands at the vertices of a topology.
struct Vertices {
  tensor::Spins spins{};
  std::array<std::uint16_t, tensor::max_vertices> positions{};  // of their labels
  std::uint16_t antisymmetric = 0;                              // a bit each
};

class Topologies {
 public:
  /// A piece's variants are the orders of a vertex's ports.
  Topologies(tensor::Expressions& expressions, tensor::SpinMoves& moves);

  /// Equal for networks with the same lines between the same ports, whatever the flavors were.
  std::uint32_t id_of(tensor::Network network);

  /// The topology with these vertices, as a multiple of a product of canonical pieces. Empty if a
  /// symmetry makes it vanish.
  std::optional<tensor::Diagram> fill(std::uint32_t topology, Vertices const& vertices);

 private:
  struct ScaledPiece {
    tensor::Piece piece;
    Complex scale = 1;
  };

  std::uint32_t component_id(tensor::Network const& network, tensor::Slots vertices);
  std::optional<ScaledPiece> least_piece(tensor::Form const& form, Vertices const& vertices);

  tensor::Expressions* expressions_;
  tensor::SpinMoves* moves_;
  tensor::Canonicaliser canonicaliser_;
  tensor::Interner component_ids_;
  std::vector<tensor::Form> components_;  // placements number the vertices as the topology does
  tensor::Interner topologies_;           // lists of components
  tensor::Interner piece_ids_;
  std::vector<std::uint32_t> words_, product_;
};
}  // namespace quarkloom::wick
