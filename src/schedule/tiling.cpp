#include "schedule/tiling.hpp"

#include <algorithm>
#include <map>

namespace quarkloom::schedule {
namespace {
using graph::Node;
using graph::NodeId;
using tensor::Access;
using tensor::Layout;

/// Which tile, along each axis.
using Tile = std::vector<std::size_t>;

Tile operator+(Tile a, Tile const& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

std::size_t count_tiles(std::size_t extent, std::size_t tile_extent) {
  return (extent + tile_extent - 1) / tile_extent;
}

/// The layout of `rank` axes from `first` on.
Layout part_of(Layout const& layout, int first, int rank) {
  bool const has_pair = layout.packed >= first && layout.packed < first + rank;
  Layout part{static_cast<std::int8_t>(rank),
              static_cast<std::int8_t>(has_pair ? layout.packed - first : -1)};
  std::copy_n(layout.extents.begin() + first, rank, part.extents.begin());
  return part;
}

class Tiler {
 public:
  Tiler(graph::Dag const& whole, std::size_t tiles)
      : whole_(&whole), tiled_(without_steps(whole)), tiles_(tiles) {}

  graph::Dag run() {
    for (auto const& node : whole_->nodes) {
      std::vector<NodeId> ids(tensor::count_elements(grid_of(node.layout)));
      for (auto const& tile : tiles_of(node.layout))
        ids[number_of(node.layout, tile)] = add_tile(node, tile);
      ids_.push_back(std::move(ids));
      tiled_.tiles =
          std::max<std::size_t>(tiled_.tiles, std::ranges::max(grid_of(node.layout).extents));
    }
    std::vector<std::uint32_t> first_traces{0};
    for (auto const& whole : whole_->traces) {
      for (auto const& tile : tiles_of(whole_->nodes[whole.left].layout)) {
        auto& trace = tiled_.traces.emplace_back(whole);
        trace.left = id_of(whole.left, tile);
        trace.right = id_of(whole.right, tile);
      }
      first_traces.push_back(tiled_.traces.size());
    }
    tiled_.values = with_split_traces(whole_->values, first_traces);
    return std::move(tiled_);
  }

 private:
  [[nodiscard]] std::size_t tile_extent(std::size_t extent) const {
    return std::min(extent, std::max<std::size_t>(2, count_tiles(extent, tiles_)));
  }

  /// The number of tiles along each axis.
  [[nodiscard]] Layout grid_of(Layout layout) const {
    layout.packed = -1;
    for (auto& extent : std::span(layout.extents).first(layout.rank))
      extent = count_tiles(extent, tile_extent(extent));
    return layout;
  }

  /// Of a packed tensor, the tiles on the diagonal are packed and those above it are whole.
  [[nodiscard]] Layout layout_of(Layout layout, Tile const& tile) const {
    if (layout.packed >= 0 && tile[layout.packed] != tile[layout.packed + 1]) layout.packed = -1;
    for (auto& extent : std::span(layout.extents).first(layout.rank)) extent = tile_extent(extent);
    return layout;
  }

  [[nodiscard]] std::vector<Tile> tiles_of(Layout const& layout) const {
    Layout const grid = grid_of(layout);
    std::vector<Tile> tiles;
    for (std::size_t number = 0; number < tensor::count_elements(grid); ++number) {
      Tile tile(layout.rank);
      for (std::size_t axis = tile.size(), rest = number; axis-- > 0; rest /= grid.extents[axis])
        tile[axis] = rest % grid.extents[axis];
      if (layout.packed < 0 || tile[layout.packed] <= tile[layout.packed + 1])
        tiles.push_back(tile);
    }
    return tiles;
  }

  [[nodiscard]] std::size_t number_of(Layout const& layout, Tile const& tile) const {
    Layout const grid = grid_of(layout);
    std::size_t number = 0;
    for (std::size_t axis = 0; axis < tile.size(); ++axis)
      number = number * grid.extents[axis] + tile[axis];
    return number;
  }
  [[nodiscard]] NodeId id_of(NodeId node, Tile const& tile) const {
    return ids_[node][number_of(whole_->nodes[node].layout, tile)];
  }

  NodeId add(Node node) {
    tiled_.nodes.push_back(std::move(node));
    return tiled_.nodes.size() - 1;
  }

  [[nodiscard]] graph::Addend tile_of(graph::Addend addend, Tile const& of_result) const {
    auto& [axes, packed, conjugate] = addend.reordering;
    Tile tile(of_result.size());
    for (std::size_t axis = 0; axis < tile.size(); ++axis) tile[axes.at(axis)] = of_result[axis];
    if (packed >= 0 && tile[packed] > tile[packed + 1]) {
      std::swap(tile[packed], tile[packed + 1]);
      std::iter_swap(std::ranges::find(axes, packed), std::ranges::find(axes, packed + 1));
      addend.coefficient = -addend.coefficient;
    }
    addend.operand = id_of(addend.operand, tile);
    packed = tiled_.nodes[addend.operand].layout.packed;
    return addend;
  }

  /// A packed inner pair gives products of two shapes, which cannot be in one node.
  NodeId add_products(Node const& whole, Tile const& tile, Node const& blank) {
    Tile const rows(tile.begin(), tile.begin() + whole.row_rank);
    Tile const columns(tile.begin() + whole.row_rank, tile.end());
    auto const& first = whole.products.front();
    Layout const left = whole_->nodes[first.left].layout;
    Layout const inner = part_of(left, first.left_access == Access::plain ? whole.row_rank : 0,
                                 left.rank - whole.row_rank);
    std::array parts{blank, blank};
    for (auto const& common : tiles_of(inner)) {
      Node& part = parts.at(layout_of(inner, common).packed < 0 ? 0 : 1);
      part.shape = {count_elements(part_of(blank.layout, 0, whole.row_rank)),
                    count_elements(part_of(blank.layout, whole.row_rank, int(columns.size()))),
                    count_elements(layout_of(inner, common))};
      for (auto product : whole.products) {
        product.left = id_of(product.left,
                             product.left_access == Access::plain ? rows + common : common + rows);
        product.right =
            id_of(product.right,
                  product.right_access == Access::plain ? common + columns : columns + common);
        part.products.push_back(product);
      }
    }
    if (parts[0].products.empty() || parts[1].products.empty())
      return add(parts.at(parts[0].products.empty() ? 1 : 0));
    auto const [at, is_new] = identities_.try_emplace(blank.members);
    if (is_new) at->second = tiled_.add(graph::identity_coupling(blank.members));
    Node sum = blank;
    for (auto const& part : parts)
      sum.addends.push_back({1, add(part), at->second, tensor::as_it_is(blank.layout)});
    return add(sum);
  }

  NodeId add_tile(Node const& whole, Tile const& tile) {
    Node node{.layout = layout_of(whole.layout, tile),
              .members = whole.members,
              .scope = whole.scope,
              .row_rank = whole.row_rank,
              .input = whole.input,
              .blocks = whole.blocks,
              .tile = static_cast<int>(number_of(whole.layout, tile))};
    if (!whole.products.empty()) return add_products(whole, tile, node);
    for (auto const& addend : whole.addends) node.addends.push_back(tile_of(addend, tile));
    return add(std::move(node));
  }

  graph::Dag const* whole_;
  graph::Dag tiled_;
  std::size_t tiles_;
  std::vector<std::vector<NodeId>> ids_;
  std::map<std::uint32_t, graph::CouplingId> identities_;
};
}  // namespace

graph::Dag tile(graph::Dag const& dag, std::size_t tiles) { return Tiler(dag, tiles).run(); }

void cut_tile(graph::Dag const& dag, Node const& node, Complex const* block, Complex* out) {
  for (std::size_t k = 0; k < tensor::count_elements(node.layout); ++k) {
    std::size_t from = 0;
    std::size_t stride = 1;
    bool is_inside = true;
    std::size_t element = k;
    std::size_t tile = node.tile;
    for (auto axis = node.layout.rank; axis-- > 0;) {
      std::size_t const whole = dag.inputs[node.input].extents[axis];
      std::size_t const extent = node.layout.extents[axis];
      std::size_t const at = tile % count_tiles(whole, extent) * extent + element % extent;
      is_inside = is_inside && at < whole;
      from += at * stride;
      stride *= whole;
      element /= extent;
      tile /= count_tiles(whole, extent);
    }
    out[k] = is_inside ? block[from] : 0;
  }
}
}  // namespace quarkloom::schedule
