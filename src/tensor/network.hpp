// tensor/network.hpp: tensor networks of vertices, joined by lines or directly.
//
// Each port of a vertex meets one end of a line, and they share a large (vector) index and a spin
// index. The vertex's dense tensor carries the large indices and its sparse spin table the spins. A
// network says neither which dense tensor fills a vertex nor which table: an Index of labels and a
// Spins do.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "tensor/catalog.hpp"
#include "tensor/sum.hpp"

namespace quarkloom::tensor {
/// A large index, numbered by the port that it belongs to.
using Edge = std::uint8_t;
inline constexpr int max_edges = max_ports * max_vertices;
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

/// Closed: every port meets a line or a join.
struct Network {
  std::vector<int> ports;  // of each vertex
  std::vector<Line> lines;
  /// Ports of different vertices that share their large index, and have no spin.
  std::vector<std::array<Edge, 2>> joins;
  /// Which of the planner's extents each edge has.
  std::array<std::uint8_t, max_edges> kinds{};

  [[nodiscard]] int vertices() const { return static_cast<int>(ports.size()); }
  [[nodiscard]] int slots() const { return vertices() + static_cast<int>(lines.size()); }

  /// Two joined ports have one index, which takes the number of the first.
  [[nodiscard]] Edge index_at(Edge edge) const {
    for (auto const [first, second] : joins) {
      if (second == edge) return first;
    }
    return edge;
  }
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
}  // namespace quarkloom::tensor
