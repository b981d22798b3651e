#include "graph/frame.hpp"

#include <bit>

namespace quarkloom::graph {
namespace {
int inverse_order(int order) {
  int inverse = 0;
  while (tensor::reordered(0, order) != tensor::port_orders.at(inverse)[0] ||
         tensor::reordered(1, order) != tensor::port_orders.at(inverse)[1])
    ++inverse;
  return inverse;
}
}  // namespace

Frame::Frame(tensor::Network const& network, tensor::Subnetwork part,
             tensor::Canonicaliser& canonicaliser)
    : vertices_(network.vertices()) {
  if (int const first = std::countr_zero(part.slots); first >= vertices_) {
    // The canonicaliser numbers its skeletons from 0 upwards, so those of lines go downwards.
    auto const& [input, conjugate, ends] = network.lines[first - vertices_];
    form_ = {UINT32_MAX - input, {{.conjugate = conjugate}}};
    edges_.push_back({{ends[0], ends[1]}, {ends[0], ends[1]}});
    return;
  }
  form_ = canonicaliser.form(network, part);
  for (auto const& placement : form_.placements)
    edges_.push_back(tensor::open_edges(network, part, placement));
}

Complex Frame::to_canonical(tensor::Spins const& spins, std::size_t placement, SpinContext& context,
                            CanonicalSpins& words) const {
  auto const& [conjugate, count, vertices, orders] = form_.placements[placement];
  Complex total = 1;
  words.clear();
  for (int position = 0; position < count; ++position) {
    int const vertex = vertices[position];
    auto const [table, scale] = context.moves.moved(spins[vertex], orders[vertex], conjugate);
    words.push_back(table);
    total *= scale;
  }
  for (auto const edge : edges_[placement].loose) {
    words.push_back(
        context.tables[spins[tensor::vertex_of(edge)]].front().index[tensor::port_of(edge)]);
  }
  return total;
}

tensor::Spins Frame::from_canonical(std::span<std::uint32_t const> words, std::size_t placement,
                                    SpinContext& context) const {
  auto const& [conjugate, count, vertices, orders] = form_.placements[placement];
  std::array<tensor::Index, tensor::max_vertices> fixed{};
  for (std::size_t k = count; auto const edge : edges_[placement].loose)
    fixed[tensor::vertex_of(edge)][tensor::port_of(edge)] = words[k++];
  tensor::Spins spins{};
  tensor::Slots placed = 0;
  for (int position = 0; position < count; ++position) {
    int const vertex = vertices[position];
    spins[vertex] =
        context.moves.moved(words[position], inverse_order(orders[vertex]), conjugate).id;
    placed |= tensor::bit(vertex);
  }
  for (int vertex = 0; vertex < vertices_; ++vertex) {
    if (!tensor::has(placed, vertex))
      spins[vertex] = context.tables.intern({{fixed[vertex], 1}}).id;
  }
  return spins;
}
}  // namespace quarkloom::graph
