// graph/view.hpp: a node of the DAG, seen as a tensor of the network that is being evaluated.
#pragma once
#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "graph/dag.hpp"
#include "graph/subsets.hpp"

namespace quarkloom::graph {
/// The index of the network that each stored axis stands for.
struct Axes {
  std::array<tensor::Edge, tensor::max_rank> edges{};
  tensor::Layout layout;

  bool operator==(Axes const&) const = default;

  [[nodiscard]] std::span<tensor::Edge const> all() const {
    return {edges.data(), static_cast<std::size_t>(layout.rank)};
  }
  [[nodiscard]] int axis_of(tensor::Edge edge) const {
    return static_cast<int>(std::ranges::find(all(), edge) - all().begin());
  }
  [[nodiscard]] Edges set() const {
    Edges set = 0;
    for (auto const edge : all()) set |= tensor::bit(edge);
    return set;
  }
  [[nodiscard]] std::uint32_t extent_of(tensor::Edge edge) const {
    return layout.extents[axis_of(edge)];
  }
  void push_back(tensor::Edge edge, std::uint32_t extent) {
    layout.extents.at(layout.rank) = extent;
    edges.at(layout.rank++) = edge;
  }
};

/// The members of a table whose node holds only some. The others are its images under a symmetry.
struct Unfolding {
  struct Image {
    std::array<std::uint8_t, tensor::max_rank> axes{};  // where each axis of the node goes
    bool conjugate = false;
    Complex coefficient;
    CouplingId coupling = 0;
  };

  std::uint32_t members = 0;
  std::vector<Image> images;
};

/// Stands for scale * node, or scale * conj(node).
struct View {
  NodeId node = 0;
  bool conjugate = false;
  Complex scale = 1;
  Axes axes;
  Unfolding const* unfolding = nullptr;  // then it takes a copy to use it
};
}  // namespace quarkloom::graph
