// The canonical form of a network, or of a part of one.
//
// A walk starts at one vertex, conjugated or not, takes its ports in some order, and numbers the
// other vertices as it meets them. It describes each vertex in seven words:
//
//   0        8 * table + 2 * ports + 1 if the vertex's dense tensor is in the part.
//            `table` numbers its spin table after reordering and conjugating, up to a factor.
//   1 + 2 k  The line at port k: 0 if it is not in the part, and otherwise
//            1 + 4 * input + 2 * conjugated + 1 if this is its second end. Conjugating a hermitian
//            line equals exchanging its ends, so there the last two terms are one bit, their xor.
//   2 + 2 k  Its far end: 8 * (1 + that vertex's position) + 0 while that vertex has no order yet,
//            or else 1 + its port. A vertex outside the part with fixed spins gives just 1 + its
//            spin, which is below 8.
//
// Of all walks, those with the lexicographically least words survive. Their words are the skeleton,
// and each is a Placement. The words hold no label and no factor, so signs enter in two places
// only: a spin table's factor goes into Placement::scale, and an odd order of an antisymmetric
// elemental's ports gives -1 in place(), from Catalog::moved().
//
// Example: a meson loop of two vertices, whose spin tables have the number 5 in either order of
// the ports, joined by the line of input 2 and its conjugate. If the first vertex meets the first
// end of both, it reads
//
//   45 = 8 * 5 + 2 * 2 + 1,   9 = 1 + 4 * 2, 16,   11 = 1 + 4 * 2 + 2, 16,   0, 0
//
// and the second reads 45, 10, 9, 12, 10, 0, 0: it meets the second ends, and now names the ports 0
// and 1 of position 0. The other order of the first vertex's ports would start 45, 11, and lose.
#include "tensor/canonical.hpp"

#include <algorithm>

namespace quarkloom::tensor {
/// Which lines of a part meet which ports.
class Canonicaliser::Wiring {
 public:
  Wiring(Network const& network, Slots slots, Spins const& tables, SumTable const& spin_tables)
      : slots_(slots), tables_(&tables), spin_tables_(&spin_tables) {
    for (std::size_t k = 0; k < network.lines.size(); ++k) {
      if (!has(slots, network.vertices() + static_cast<int>(k))) continue;
      for (Edge const edge : network.lines[k].ends) lines_[edge] = &network.lines[k];
    }
  }

  [[nodiscard]] Line const* line_at(Edge edge) const { return lines_[edge]; }
  [[nodiscard]] Edge far_end(Edge edge) const {
    return lines_[edge]->ends[lines_[edge]->ends[0] == edge];
  }

  /// A vertex outside the part, with fixed spins, does not tie its lines together. Ignoring it lets
  /// the part equal one whose lines lead to different vertices.
  [[nodiscard]] bool is_loose(Edge edge) const {
    return !has(slots_, vertex_of(edge)) && table_at(edge).size() == 1;
  }
  [[nodiscard]] int loose_spin(Edge edge) const { return table_at(edge)[0].index[port_of(edge)]; }

 private:
  [[nodiscard]] Sum const& table_at(Edge edge) const {
    return (*spin_tables_)[(*tables_)[vertex_of(edge)]];
  }

  Slots slots_;
  Spins const* tables_;
  SumTable const* spin_tables_;
  std::array<Line const*, std::size_t{max_ports} * max_vertices> lines_{};
};

namespace {
int position_of(Placement const& placement, int vertex) {
  auto const* const first = placement.vertices.data();
  return static_cast<int>(std::find(first, first + placement.count, vertex) - first);
}
}  // namespace

/// Describes the vertices in breadth-first order, and keeps the walks with the least description.
class Canonicaliser::Walk {
 public:
  Walk(Canonicaliser& owner, Network const& network, Slots slots, Spins const& tables)
      : owner_(&owner),
        network_(&network),
        slots_(slots),
        tables_(&tables),
        wiring_(network, slots, tables, *owner.spin_tables_) {}

  Form run() {
    std::vector<Placement> walks;
    for (int vertex = 0; vertex < network_->vertices(); ++vertex) {
      if (!has(slots_, vertex)) continue;
      Placement start{.count = 1, .vertices = {static_cast<std::uint8_t>(vertex)}};
      walks.push_back(start);
      start.conjugate = true;
      if (owner_->conjugation_) walks.push_back(start);
    }
    std::vector<std::uint32_t> code;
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
    return {owner_->skeletons_.intern(code).id, std::move(walks)};
  }

 private:
  using Words = std::array<std::uint32_t, 1 + 2 * max_ports>;

  Words describe(Placement& walk, int position, int order) {
    int const vertex = walk.vertices[position];
    int const ports = network_->ports[vertex];
    walk.orders[vertex] = order;
    auto const [table, scale] = owner_->moved((*tables_)[vertex], order, walk.conjugate);
    walk.scale *= scale;
    Words words{8 * table + 2 * ports + has(slots_, vertex)};
    for (int port = 0; port < ports; ++port) {
      Edge const edge = edge_at(vertex, port_orders[order][port]);
      if (wiring_.line_at(edge) == nullptr) continue;
      words[1 + 2 * port] = describe_line(edge, walk.conjugate);
      words[2 + 2 * port] = describe_end(walk, position, wiring_.far_end(edge));
    }
    return words;
  }

  [[nodiscard]] std::uint32_t describe_line(Edge edge, bool conjugated) const {
    Line const& line = *wiring_.line_at(edge);
    bool const conjugate = line.conjugate != conjugated;
    bool const second_end = line.ends[1] == edge;
    bool const hermitian = owner_->catalog_->inputs()[line.input].symmetry == Symmetry::hermitian;
    return 1 + 4 * line.input + (hermitian ? conjugate != second_end : 2 * conjugate + second_end);
  }

  /// A port is named once its vertex has an order, so each line is complete from its later end.
  std::uint32_t describe_end(Placement& walk, int position, Edge edge) const {
    if (wiring_.is_loose(edge)) return wiring_.loose_spin(edge);
    int const vertex = vertex_of(edge);
    int const other = position_of(walk, vertex);
    if (other == walk.count) walk.vertices[walk.count++] = vertex;
    return 8 * (1 + other) +
           (other <= position ? 1 + reordered(port_of(edge), walk.orders[vertex]) : 0);
  }

  Canonicaliser* owner_;
  Network const* network_;
  Slots slots_;
  Spins const* tables_;
  Wiring wiring_;
};

Form Canonicaliser::form(Network const& network, Slots slots, Spins const& tables) {
  return Walk(*this, network, slots, tables).run();
}

ScaledSum Canonicaliser::moved(SumId table, int order, bool conjugate) {
  std::size_t const at = 2 * (table * port_orders.size() + order) + conjugate;
  if (at >= moved_tables_.size()) moved_tables_.resize(2 * at + 1);
  if (moved_tables_[at].scale == 0.0) {
    Sum sum = (*spin_tables_)[table];
    for (auto& [index, value] : sum) {
      auto const& from = port_orders[order];
      index = {index[from[0]], index[from[1]], index[from[2]]};
      value = conjugate_if(conjugate, value);
    }
    tidy(sum);
    moved_tables_[at] = spin_tables_->intern(std::move(sum));
  }
  return moved_tables_[at];
}

Network Canonicaliser::place(Network const& network, Placement const& placement) {
  Network placed;
  for (int position = 0; position < placement.count; ++position) {
    int const vertex = placement.vertices[position];
    placed.ports.push_back(network.ports[vertex]);
    placed.spins[position] =
        moved(network.spins[vertex], placement.orders[vertex], placement.conjugate).id;
  }
  for (Line line : network.lines) {
    line.conjugate = line.conjugate != placement.conjugate;
    for (Edge& edge : line.ends) {
      int const vertex = vertex_of(edge);
      edge = edge_at(position_of(placement, vertex),
                     reordered(port_of(edge), placement.orders[vertex]));
    }
    placed.lines.push_back(line);
  }
  return placed;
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
  placed.value = conjugate_if(placement.conjugate, entry.value) * (placement.scale * double(sign));
  return placed;
}

Sum Canonicaliser::place(Sum const& sum, Placement const& placement) const {
  Sum placed;
  placed.reserve(sum.size());
  for (auto const& entry : sum) placed.push_back(place(entry, placement));
  if (placed.size() > 1) tidy(placed);
  return placed;
}

std::vector<Edge> Canonicaliser::open_edges(Network const& network, Slots slots,
                                            Spins const& tables, Placement const& placement) const {
  Wiring const wiring(network, slots, tables, *spin_tables_);
  std::vector<Edge> edges;
  for (int position = 0; position < placement.count; ++position) {
    int const vertex = placement.vertices[position];
    for (int port = 0; port < network.ports[vertex]; ++port) {
      Edge const edge = edge_at(vertex, port_orders[placement.orders[vertex]][port]);
      bool const has_line = wiring.line_at(edge) != nullptr;
      if (has_line != has(slots, vertex)) edges.push_back(edge);
      if (has_line && wiring.is_loose(wiring.far_end(edge))) edges.push_back(wiring.far_end(edge));
    }
  }
  return edges;
}
}  // namespace quarkloom::tensor
