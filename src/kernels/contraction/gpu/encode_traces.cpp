// Cuts large tables of traces into tiles, and gathers small ones that have tensors in common.
#include <algorithm>
#include <unordered_map>

#include "kernels/contraction/gpu/encoding.hpp"
#include "kernels/contraction/gpu/grouping.hpp"

namespace quarkloom::kernels {
namespace {
// The elements are cut into slices until one lane has this many teams, which fills any current GPU.
// So the order of the sums does not depend on the number of lanes.
constexpr std::size_t enough_teams = 512;
constexpr std::size_t least_stretch = 256;  // elements
constexpr std::size_t partial_sums_of_lane = std::size_t{1} << 19U;

/// A part of a table that fits into a tile.
struct Piece {
  Operands lefts, rights;
  std::size_t first_result, stride;
};

/// Equal parts.
std::uint32_t piece_side(std::uint32_t count) {
  std::uint32_t const parts = (count + tile_side - 1) / tile_side;
  return (count + parts - 1) / parts;
}

class TraceEncoder {
 public:
  explicit TraceEncoder(Traces const& traces) : traces_(&traces) {
    std::size_t results = 0;
    for (auto const& table : traces.tables) {
      for (std::uint32_t i = 0; i < table.lefts; i += piece_side(table.lefts)) {
        for (std::uint32_t j = 0; j < table.rights; j += piece_side(table.rights)) {
          pieces_.push_back(
              {ids_of(table.first_left + i, std::min(piece_side(table.lefts), table.lefts - i),
                      Role::left),
               ids_of(table.first_right + j, std::min(piece_side(table.rights), table.rights - j),
                      table.conjugate_right ? Role::conjugated : Role::right),
               results + std::size_t{i} * table.rights + j, table.rights});
        }
      }
      results += std::size_t{table.lefts} * table.rights;
    }
  }

  void finish(Encoding& encoding) {
    if (pieces_.empty()) return;
    std::vector<Operands> distinct;
    for (auto const& piece : pieces_) {
      Operands& all = distinct.emplace_back(piece.lefts);
      all.insert(all.end(), piece.rights.begin(), piece.rights.end());
      std::ranges::sort(all);
      all.erase(std::unique(all.begin(), all.end()), all.end());
    }
    for (auto const& group : group_by_operands(distinct, tile_side)) add_tile(group, encoding);
    std::size_t const least_folds = std::ranges::min(tiles_, {}, &TraceTile::folds).folds;
    std::size_t const slices = std::min({(enough_teams + tiles_.size() - 1) / tiles_.size(),
                                         traces_->elements / least_stretch / least_folds,
                                         partial_sums_of_lane / cells_.size()});
    encoding.launches.traces = {traces_->elements, std::uint32_t(std::max<std::size_t>(slices, 1)),
                                encoding.add(tiles_), encoding.add(places_), encoding.add(cells_)};
  }

 private:
  enum class Role : std::uint8_t { left, right, conjugated };

  struct Operand {
    Complex const* tensor;
    Role role;
    std::uint8_t line = 0;  // in the tile at hand
  };

  Operands ids_of(std::uint32_t first, std::uint32_t count, Role role) {
    Operands ids;
    for (auto const* const tensor : std::span(traces_->operands).subspan(first, count)) {
      auto const [at, is_new] =
          ids_.at(std::size_t(role))
              .try_emplace(tensor, 2 * operands_.size() + (role == Role::left ? 0 : 1));
      if (is_new) operands_.push_back({tensor, role});
      ids.push_back(at->second);
    }
    return ids;
  }

  void add_tile(Group const& group, Encoding const& encoding) {
    auto const& [lefts, rights] = group.sides;
    std::size_t const folds = std::clamp<std::size_t>(
        traces_->elements / least_stretch, 1, tile_side / std::max(lefts.size(), rights.size()));
    TraceTile tile{0,
                   std::uint32_t(places_.size()),
                   std::uint32_t(lefts.size()),
                   std::uint32_t(rights.size()),
                   std::uint32_t(folds),
                   std::uint32_t(cells_.size())};
    for (auto const& side : group.sides) {
      for (std::size_t line = 0; line < side.size(); ++line) {
        Operand& operand = operands_[side[line] / 2];
        operand.line = line;
        places_.push_back(encoding.place_of(operand.tensor));
        for (std::size_t fold = 0; operand.role == Role::conjugated && fold < folds; ++fold)
          tile.conjugated |= std::uint64_t{1} << (fold * side.size() + line);
      }
    }
    for (auto const id : group.pieces) {
      Piece const& piece = pieces_[id];
      for (std::size_t i = 0; i < piece.lefts.size(); ++i) {
        for (std::size_t j = 0; j < piece.rights.size(); ++j) {
          cells_.push_back({std::uint32_t(piece.first_result + i * piece.stride + j),
                            operands_[piece.lefts[i] / 2].line,
                            operands_[piece.rights[j] / 2].line});
        }
      }
    }
    tile.cells = cells_.size() - tile.first_cell;
    tiles_.push_back(tile);
  }

  Traces const* traces_;
  std::array<std::unordered_map<Complex const*, std::uint32_t>, 3> ids_;  // by role
  std::vector<Operand> operands_;
  std::vector<Piece> pieces_;
  std::vector<TraceTile> tiles_;
  std::vector<Place> places_;
  std::vector<TraceCell> cells_;
};
}  // namespace

Encoding encode(Traces const& traces, std::span<Complex* const> tables) {
  Encoding encoding(tables);
  TraceEncoder(traces).finish(encoding);
  return encoding;
}

std::size_t most_partial_sums(std::size_t traces, std::size_t lanes) {
  return std::max(traces, std::min(enough_teams * traces, lanes * partial_sums_of_lane));
}
}  // namespace quarkloom::kernels
