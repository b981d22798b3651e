// tensor/network.hpp: tensor networks of vertices joined by lines.
//
// Each port of a vertex meets one end of a line, and they share a large (vector) index and a spin
// index. The vertex's dense tensor carries the large indices and its sparse spin table the spins. A
// network does not say which dense tensor fills each vertex: an Index of labels does.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "tensor/catalog.hpp"
#include "tensor/interner.hpp"
#include "tensor/sum.hpp"

namespace quarkloom::tensor {
/// A large index, numbered by the port that it belongs to.
using Edge = std::uint8_t;
[[nodiscard]] constexpr Edge edge_at(int vertex, int port) { return max_ports * vertex + port; }
[[nodiscard]] constexpr int vertex_of(Edge edge) { return edge / max_ports; }
[[nodiscard]] constexpr int port_of(Edge edge) { return edge % max_ports; }

/// The spin table of each vertex, indexed by port with 1 + spin.
using Spins = std::array<SumId, max_vertices>;

struct Line {
  int input = 0;
  bool conjugate = false;
  std::array<Edge, 2> ends{};
};

/// Closed: every port meets a line.
struct Network {
  std::vector<int> ports;  // of each vertex
  Spins spins{};
  std::vector<Line> lines;

  [[nodiscard]] int vertices() const { return static_cast<int>(ports.size()); }
  [[nodiscard]] int slots() const { return vertices() + static_cast<int>(lines.size()); }
};

/// A set of a network's dense tensors: a bit for each vertex, then one for each line.
using Slots = std::uint64_t;
[[nodiscard]] constexpr std::uint64_t bit(int position) {
  return std::uint64_t{1} << static_cast<unsigned>(position);
}
[[nodiscard]] constexpr bool has(std::uint64_t set, int position) {
  return (set & bit(position)) != 0;
}
[[nodiscard]] inline Slots all_slots(Network const& network) { return bit(network.slots()) - 1; }

/// A connected network with its vertices filled: one number.
struct Piece {
  std::uint32_t shape = 0;  // index into Expressions::shapes
  Index labels{};
};

struct Diagram {
  Complex coefficient;
  std::uint32_t product = 0;  // index into Expressions::products
};

/// Numbers to compute, each a sum of products of networks.
struct Expressions {
  Catalog catalog;
  SumTable spins;
  std::vector<Network> shapes;
  std::vector<Piece> pieces;  // some may appear in no output
  Interner products;          // sorted indices into `pieces`
  std::vector<std::vector<Diagram>> outputs;
};
}  // namespace quarkloom::tensor
