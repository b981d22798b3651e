// The canonical form of a network, or of a part of one.
//
// A walk starts at one vertex, conjugated or not, takes its ports in some order, and numbers the
// other vertices as it meets them. It describes each vertex in seven words:
//
//   0        8 if its spins are summed + 2 * ports + 1 if its dense tensor is in the part.
//   1 + 2 k  What meets port k: 0 if that is not in the part, 1 for a join, and for a line
//            2 + 4 * input + 2 * conjugated + 1 if this is its second end. Conjugating a hermitian
//            line equals exchanging its ends, so there the last two terms are one bit, their xor.
//            The top byte is the edge's kind.
//   2 + 2 k  Its far end: 8 * (1 + that vertex's position) + 0 while that vertex has no order yet,
//            or else 1 + its port. A loose end, at a vertex outside the part with fixed spins, is
//            0.
//
// Of all walks, those with the lexicographically least words survive. Their words are the skeleton,
// and each is a Placement. The words hold no label, spin or factor, so signs enter in two places
// only: a reordered spin table has a factor (SpinMoves), and an odd order of an antisymmetric
// elemental's ports gives -1 in place(), from Catalog::moved().
//
// Example: a meson loop of two vertices, joined by the line of input 2 and its conjugate. If the
// first vertex meets the first end of both, it reads
//
//   5 = 2 * 2 + 1,   10 = 2 + 4 * 2, 16,   12 = 2 + 4 * 2 + 2, 16,   0, 0
//
// and the second reads 5, 11, 9, 13, 10, 0, 0: it meets the second ends, and now names the ports 0
// and 1 of position 0. The other order of the first vertex's ports would start 5, 12, and lose.
#include "tensor/canonical.hpp"

#include <algorithm>

namespace quarkloom::tensor {
namespace {
/// Which lines and joins of a part meet which ports.
class Wiring {
 public:
  Wiring(Network const& network, Subnetwork part) : part_(part) {
    far_ends_.fill(unwired);
    auto const connect = [&](std::array<Edge, 2> ends, Line const* line) {
      far_ends_[ends[0]] = ends[1];
      far_ends_[ends[1]] = ends[0];
      lines_[ends[0]] = lines_[ends[1]] = line;
    };
    for (int slot = network.vertices(); auto const& line : network.lines) {
      if (has(part.slots, slot++)) connect(line.ends, &line);
    }
    for (auto const ends : network.joins) {
      if (has(part.slots, vertex_of(ends[0])) && has(part.slots, vertex_of(ends[1])))
        connect(ends, nullptr);
    }
  }

  [[nodiscard]] bool is_wired(Edge edge) const { return far_ends_[edge] != unwired; }
  [[nodiscard]] Line const* line_at(Edge edge) const { return lines_[edge]; }
  [[nodiscard]] Edge far_end(Edge edge) const { return far_ends_[edge]; }

  /// A vertex outside the part, with fixed spins, does not tie its lines together. Ignoring it lets
  /// the part equal one whose lines lead to different vertices.
  [[nodiscard]] bool is_loose(Edge edge) const {
    return !has(part_.slots | part_.summed, vertex_of(edge));
  }

 private:
  static constexpr Edge unwired = max_edges;

  Subnetwork part_;
  std::array<Edge, max_edges> far_ends_{};
  std::array<Line const*, max_edges> lines_{};
};

int position_of(Placement const& placement, int vertex) {
  auto const* const first = placement.vertices.data();
  return static_cast<int>(std::find(first, first + placement.count, vertex) - first);
}

/// Describes the vertices in breadth-first order, and keeps the walks with the least description.
class Walk {
 public:
  Walk(Catalog const& catalog, Network const& network, Subnetwork part)
      : catalog_(&catalog), network_(&network), part_(part), wiring_(network, part) {}

  std::vector<Placement> run(bool conjugation, std::vector<std::uint32_t>& code) const {
    std::vector<Placement> walks;
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      if (!has(part_.slots, vertex)) continue;
      Placement start{.count = 1, .vertices = {static_cast<std::uint8_t>(vertex)}};
      walks.push_back(start);
      start.conjugate = true;
      if (conjugation) walks.push_back(start);
    }
    std::vector<Placement> best;
    for (int position = 0; position < walks.front().count; ++position) {
      Words least{};
      best.clear();
      for (auto const& walk : walks) {
        for (int order = 0; order < count_orders(network_->ports[walk.vertices[position]]);
             ++order) {
          Placement next = walk;
          Words const words = describe(next, position, order);
          if (best.empty() || words < least) {
            least = words;
            best.clear();
          }
          if (words == least) best.push_back(next);
        }
      }
      code.insert(code.end(), least.begin(), least.end());
      walks.swap(best);
    }
    return walks;
  }

 private:
  using Words = std::array<std::uint32_t, 1 + 2 * max_ports>;

  Words describe(Placement& walk, int position, int order) const {
    int const vertex = walk.vertices[position];
    int const ports = network_->ports[vertex];
    walk.orders[vertex] = order;
    Words words{8U * has(part_.summed, vertex) + 2 * ports + has(part_.slots, vertex)};
    for (int port = 0; port < ports; ++port) {
      Edge const edge = edge_at(vertex, port_orders[order][port]);
      words[1 + 2 * port] = std::uint32_t{network_->kinds[edge]} << 24U;
      if (!wiring_.is_wired(edge)) continue;
      words[1 + 2 * port] += describe_line(edge, walk.conjugate);
      words[2 + 2 * port] = describe_end(walk, position, wiring_.far_end(edge));
    }
    return words;
  }

  [[nodiscard]] std::uint32_t describe_line(Edge edge, bool conjugated) const {
    Line const* const line = wiring_.line_at(edge);
    if (line == nullptr) return 1;
    bool const conjugate = line->conjugate != conjugated;
    bool const second_end = line->ends[1] == edge;
    bool const hermitian = catalog_->inputs()[line->input].symmetry == Symmetry::hermitian;
    return 2 + 4 * line->input + (hermitian ? conjugate != second_end : 2 * conjugate + second_end);
  }

  /// A port is named once its vertex has an order, so each line is complete from its later end.
  std::uint32_t describe_end(Placement& walk, int position, Edge edge) const {
    if (wiring_.is_loose(edge)) return 0;
    int const vertex = vertex_of(edge);
    int const other = position_of(walk, vertex);
    if (other == walk.count) walk.vertices[walk.count++] = vertex;
    return 8 * (1 + other) +
           (other <= position ? 1 + reordered(port_of(edge), walk.orders[vertex]) : 0);
  }

  Catalog const* catalog_;
  Network const* network_;
  Subnetwork part_;
  Wiring wiring_;
};
}  // namespace

Form Canonicaliser::form(Network const& network, Subnetwork part) {
  std::vector<std::uint32_t> code;
  auto placements = Walk(*catalog_, network, part).run(conjugation_, code);
  return {skeletons_.intern(code).id, std::move(placements)};
}

SumEntry Canonicaliser::place(SumEntry const& entry, Placement const& placement) const {
  SumEntry placed;
  int sign = 1;
  for (int position = 0; position < placement.count; ++position) {
    int const vertex = placement.vertices[position];
    if (entry.index[vertex] == 0) continue;
    auto const label =
        catalog_->moved(entry.index[vertex], placement.orders[vertex], placement.conjugate);
    placed.index[position] = label.label;
    sign *= label.sign;
  }
  placed.value = conjugate_if(placement.conjugate, entry.value) * double(sign);
  return placed;
}

Sum Canonicaliser::place(Sum const& sum, Placement const& placement) const {
  Sum placed;
  placed.reserve(sum.size());
  for (auto const& entry : sum) placed.push_back(place(entry, placement));
  if (placed.size() > 1) tidy(placed);
  return placed;
}

std::uint64_t Canonicaliser::hash_of(Sum const& sum, Placement const& placement,
                                     Sum& scratch) const {
  scratch.clear();
  for (auto const& entry : sum) scratch.push_back(place(entry, placement));
  if (scratch.size() > 1) {
    std::ranges::sort(scratch, {}, &SumEntry::index);
    normalise(scratch);
  }
  return tensor::hash_of(scratch);
}

Network place(Network const& network, Placement const& placement) {
  auto const moved = [&](Edge edge) {
    int const vertex = vertex_of(edge);
    return edge_at(position_of(placement, vertex),
                   reordered(port_of(edge), placement.orders[vertex]));
  };
  Network placed;
  for (int position = 0; position < placement.count; ++position) {
    int const vertex = placement.vertices[position];
    placed.ports.push_back(network.ports[vertex]);
    for (int port = 0; port < network.ports[vertex]; ++port)
      placed.kinds[moved(edge_at(vertex, port))] = network.kinds[edge_at(vertex, port)];
  }
  for (auto const& [input, conjugate, ends] : network.lines) {
    placed.lines.push_back(
        {input, conjugate != placement.conjugate, {moved(ends[0]), moved(ends[1])}});
  }
  for (auto const [first, second] : network.joins)
    placed.joins.push_back({moved(first), moved(second)});
  return placed;
}

OpenEdges open_edges(Network const& network, Subnetwork part, Placement const& placement) {
  Wiring const wiring(network, part);
  OpenEdges edges;
  for (int position = 0; position < placement.count; ++position) {
    int const vertex = placement.vertices[position];
    for (int port = 0; port < network.ports[vertex]; ++port) {
      Edge const edge = edge_at(vertex, port_orders[placement.orders[vertex]][port]);
      bool const is_wired = wiring.is_wired(edge);
      if (is_wired != has(part.slots, vertex)) edges.all.push_back(network.index_at(edge));
      if (!is_wired || !wiring.is_loose(wiring.far_end(edge))) continue;
      edges.all.push_back(wiring.far_end(edge));
      edges.loose.push_back(wiring.far_end(edge));
    }
  }
  return edges;
}
}  // namespace quarkloom::tensor
