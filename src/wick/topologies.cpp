#include "wick/topologies.hpp"

#include <algorithm>
#include <tuple>

namespace quarkloom::wick {
namespace {
using tensor::bit;
using tensor::has;
using tensor::Slots;
using tensor::vertex_of;

Slots vertices_connected_to(tensor::Network const& network, int vertex) {
  Slots reached = bit(vertex);
  for (Slots before = 0; before != reached;) {
    before = reached;
    for (auto const& line : network.lines) {
      Slots const ends = bit(vertex_of(line.ends[0])) | bit(vertex_of(line.ends[1]));
      if ((ends & reached) != 0) reached |= ends;
    }
  }
  return reached;
}
}  // namespace

// A diagram and its complex conjugate are different diagrams, so conjugation is left to the
// planner.
Topologies::Topologies(tensor::Expressions& expressions, tensor::SpinMoves& moves)
    : expressions_(&expressions), moves_(&moves), canonicaliser_(expressions.catalog, false) {}

std::uint32_t Topologies::component_id(tensor::Network const& network, Slots vertices) {
  tensor::Network component{network.ports};
  std::ranges::copy_if(network.lines, std::back_inserter(component.lines),
                       [&](auto const& line) { return has(vertices, vertex_of(line.ends[0])); });
  words_.clear();
  for (auto const& [input, conjugate, ends] : component.lines)
    words_.insert(words_.end(), {2U * input + conjugate, 256U * ends[0] + ends[1]});
  auto const [id, is_new] = component_ids_.intern(words_);
  if (is_new) {
    Slots const lines = tensor::all_slots(component) & ~(bit(component.vertices()) - 1);
    auto const& form = components_.emplace_back(canonicaliser_.form(component, {vertices | lines}));
    if (form.skeleton == expressions_->shapes.size())
      expressions_->shapes.push_back(tensor::place(component, form.placements.front()));
  }
  return id;
}

std::uint32_t Topologies::id_of(tensor::Network network) {
  std::ranges::sort(network.lines, {}, &tensor::Line::ends);
  product_.clear();
  Slots done = 0;
  for (int vertex = 0; vertex < network.vertices(); ++vertex) {
    if (has(done, vertex)) continue;
    Slots const vertices = vertices_connected_to(network, vertex);
    product_.push_back(component_id(network, vertices));
    done |= vertices;
  }
  return topologies_.intern(product_).id;
}

/// The labels choose before the spins do, so that pieces which differ in their spins alone have
/// their labels in the same places.
std::optional<Topologies::ScaledPiece> Topologies::least_piece(tensor::Form const& form,
                                                               Vertices const& vertices) {
  auto const key = [](tensor::Piece const& piece) {
    return std::tie(piece.arguments, piece.spins);
  };
  std::optional<ScaledPiece> least;
  for (auto const& placement : form.placements) {
    ScaledPiece placed{{form.skeleton}};
    for (int k = 0; k < placement.count; ++k) {
      int const vertex = placement.vertices[k];
      std::uint16_t const order = placement.orders[vertex];
      bool const is_antisymmetric = has(vertices.antisymmetric, vertex);
      placed.piece.arguments[k] = {vertices.positions[vertex],
                                   is_antisymmetric ? std::uint16_t{0} : order};
      if (is_antisymmetric && order % 2 == 1) placed.scale = -placed.scale;
    }
    if (least && least->piece.arguments < placed.piece.arguments) continue;
    for (int k = 0; k < placement.count; ++k) {
      int const vertex = placement.vertices[k];
      auto const [table, scale] =
          moves_->moved(vertices.spins[vertex], placement.orders[vertex], false);
      placed.piece.spins[k] = table;
      placed.scale *= scale;
    }
    // Equal to a multiple of itself other than 1, which is a root of unity far from 1.
    if (least && key(placed.piece) == key(least->piece) &&
        std::norm(placed.scale / least->scale - 1.0) > 1e-4)
      return {};
    if (!least || key(placed.piece) < key(least->piece)) least = placed;
  }
  return least;
}

std::optional<tensor::Diagram> Topologies::fill(std::uint32_t topology, Vertices const& vertices) {
  Complex coefficient = 1;
  product_.clear();
  for (auto const component : topologies_[topology]) {
    auto const least = least_piece(components_[component], vertices);
    if (!least) return {};
    auto const& [shape, arguments, spins] = least->piece;
    words_.assign(1, shape);
    for (int k = 0; k < expressions_->shapes[shape].vertices(); ++k)
      words_.insert(words_.end(), {256U * arguments[k].position + arguments[k].variant, spins[k]});
    auto const [piece, is_new] = piece_ids_.intern(words_);
    if (is_new) expressions_->pieces.push_back(least->piece);
    product_.push_back(piece);
    coefficient *= least->scale;
  }
  std::ranges::sort(product_);
  return tensor::Diagram{coefficient, expressions_->products.intern(product_).id};
}
}  // namespace quarkloom::wick
