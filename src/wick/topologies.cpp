#include "wick/topologies.hpp"

#include <algorithm>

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
Topologies::Topologies(tensor::Expressions& expressions)
    : expressions_(&expressions), canonicaliser_(expressions.catalog, expressions.spins, false) {}

std::uint32_t Topologies::component_id(tensor::Network const& network, Slots vertices) {
  tensor::Network component{network.ports, network.spins, {}};
  std::ranges::copy_if(network.lines, std::back_inserter(component.lines),
                       [&](auto const& line) { return has(vertices, vertex_of(line.ends[0])); });
  words_.clear();
  for (auto const& [input, conjugate, ends] : component.lines) {
    words_.insert(words_.end(),
                  {2U * input + conjugate, 256U * ends[0] + ends[1],
                   network.spins[vertex_of(ends[0])], network.spins[vertex_of(ends[1])]});
  }
  auto const [id, is_new] = component_ids_.intern(words_);
  if (is_new) {
    Slots const lines = tensor::all_slots(component) & ~(bit(component.vertices()) - 1);
    auto const& form =
        components_.emplace_back(canonicaliser_.form(component, vertices | lines, component.spins));
    if (form.skeleton == expressions_->shapes.size()) {
      expressions_->shapes.push_back(canonicaliser_.place(component, form.placements.front()));
    }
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

std::optional<tensor::Diagram> Topologies::fill(std::uint32_t topology,
                                                tensor::SumEntry const& labels) {
  Complex coefficient = labels.value;
  product_.clear();
  for (auto const component : topologies_[topology]) {
    auto const& [shape, placements] = components_[component];
    tensor::SumEntry least = canonicaliser_.place({labels.index, 1}, placements.front());
    for (std::size_t k = 1; k < placements.size(); ++k) {
      auto const other = canonicaliser_.place({labels.index, 1}, placements[k]);
      // Equal to a multiple of itself other than 1, which is a root of unity far from 1.
      if (other.index == least.index && std::norm(other.value / least.value - 1.0) > 1e-4)
        return {};
      if (other.index < least.index) least = other;
    }
    words_.assign(least.index.begin(), least.index.begin() + placements.front().count);
    words_.push_back(shape);
    auto const [piece, is_new] = piece_ids_.intern(words_);
    if (is_new) expressions_->pieces.push_back({shape, least.index});
    product_.push_back(piece);
    coefficient *= least.value;
  }
  std::ranges::sort(product_);
  return tensor::Diagram{coefficient, expressions_->products.intern(product_).id};
}
}  // namespace quarkloom::wick
