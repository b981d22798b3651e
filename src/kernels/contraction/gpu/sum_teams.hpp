// kernels/contraction/gpu/sum_teams.hpp: linear combinations of reordered tensors.
//
// A team makes one tile of each result in a group. It first brings that tile of every operand into
// scratch memory, reading each along the axis on which it is contiguous. A position in a tile has
// the bits of its first coordinate lowest, so such a reading is a rotation of the thread's number.
#pragma once
#include "kernels/contraction/addressing.hpp"
#include "kernels/contraction/gpu/teams.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array cannot be indexed on a device
namespace quarkloom::kernels {
class SumTiles {
  static constexpr int tile_size = 1 << sum_tile_bits;

  struct Point {
    int x, y, z;
  };

  /// A coordinate in the tensor, which is fixed within a tile unless it is one of the tile's axes.
  struct Coordinate {
    int start, axis;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int at(Point point) const {
      return start + (axis == 0 ? point.x : axis == 1 ? point.y : axis == 2 ? point.z : 0);
    }
  };

  /// One tile of a tensor.
  struct Tile {
    Number const* data;
    Offset start, strides[sum_tile_axes], pair_stride;
    Coordinate first, second;  // of the packed pair
    int pair_extent, rotation;
    Point size;

    /// Returns the element's sign, which is 0 on the diagonal of a packed pair.
    KOKKOS_FORCEINLINE_FUNCTION int locate(Point point, Offset& offset) const {
      offset = start + point.x * strides[0] + point.y * strides[1] + point.z * strides[2];
      if (pair_extent == 0) return 1;
      int const i = first.at(point);
      int const j = second.at(point);
      offset += pair_index(i < j ? i : j, i < j ? j : i, pair_extent) * pair_stride;
      return int(i < j) - int(j < i);
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool lies_below_diagonal() const {
      return pair_extent != 0 && first.start >= second.at({size.x - 1, size.y - 1, size.z - 1});
    }
  };

 public:
  static constexpr int team_size = tile_size;
  static constexpr std::size_t scratch_bytes() {
    return bytes_of_scratch<Number>(operands_in_scratch * tile_size) +
           bytes_of_scratch<Tile>(operands_in_scratch + 1);
  }

  SumTiles(SumLaunch const& launch, Bindings const& bindings)
      : extents_(view_of(launch.extents, bindings)),
        addressings_(view_of(launch.addressings, bindings)),
        groups_(view_of(launch.groups, bindings)),
        operands_(view_of(launch.operands, bindings)),
        results_(view_of(launch.results, bindings)),
        terms_(view_of(launch.terms, bindings)),
        bindings_(bindings),
        bits_{launch.bits[0], launch.bits[1], launch.bits[2]},
        tiles_(launch.tiles) {}

  [[nodiscard]] std::size_t teams() const { return bindings_.lanes * groups_.size() * tiles_; }

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    unsigned const number = unsigned(team.league_rank()) % tiles_;
    unsigned const of_all_lanes = unsigned(team.league_rank()) / tiles_;
    unsigned const lane = of_all_lanes / unsigned(groups_.size());
    SumGroup const group = groups_(of_all_lanes % unsigned(groups_.size()));
    auto const values = take_scratch<Number>(team, operands_in_scratch * tile_size);
    auto const tiles = take_scratch<Tile>(team, operands_in_scratch + 1);
    Tile const& of_results = tiles(operands_in_scratch);

    for (unsigned first = 0; first == 0 || first < group.operands; first += operands_in_scratch) {
      int const count = lesser(int(group.operands - first), +operands_in_scratch);
      if (first > 0) team.team_barrier();
      for_team(team, count + 1, [&](int k) {
        SumOperand const operand =
            k < count ? operands_(group.first_operand + first + k) : SumOperand{};
        find_tile(addressings_(operand.addressing), number, bindings_.at(lane, operand.place),
                  tiles(k < count ? k : operands_in_scratch));
      });
      team.team_barrier();
      if (of_results.lies_below_diagonal()) return;
      for_team(team, tile_size, [&](int thread) { load(thread, tiles, count, values); });
      team.team_barrier();
      for_team(team, tile_size, [&](int at) {
        Offset offset = 0;
        if (!is_inside(at, of_results.size) || of_results.locate(point_at(at), offset) <= 0) return;
        for (unsigned k = 0; k < group.results; ++k) {
          SumResult const result = results_(group.first_result + k);
          Number* const to = bindings_.at(lane, result.place) + offset;
          *to = add(result, first, &values(in_scratch(at)), first == 0 ? Number{0, 0} : *to);
        }
      });
    }
  }

 private:
  /// Three neighbouring bits of a position, wherever they are, choose among the banks.
  KOKKOS_FORCEINLINE_FUNCTION static int in_scratch(int at) {
    return at ^ ((at >> 3) & 7) ^ (at >> 6);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Point point_at(int at) const {
    return {at & ((1 << bits_.x) - 1), (at >> bits_.x) & ((1 << bits_.y) - 1),
            at >> (bits_.x + bits_.y)};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inside(int at, Point size) const {
    Point const point = point_at(at);
    return point.x < size.x && point.y < size.y && point.z < size.z;
  }

  KOKKOS_FORCEINLINE_FUNCTION void find_tile(SumAddressing const& addressing, unsigned number,
                                             Number const* data, Tile& tile) const {
    tile = {data,
            0,
            {addressing.strides[0], addressing.strides[1], addressing.strides[2]},
            addressing.pair_stride,
            {0, addressing.first},
            {0, addressing.second},
            addressing.pair_extent,
            addressing.contiguous_bit < 0 ? 0 : addressing.contiguous_bit,
            {}};
    for (int axis = 0; axis < int(extents_.size()); ++axis) {
      int const bits = Coordinate{0, axis}.at(bits_);
      unsigned const tiles = ((extents_(axis) - 1) >> bits) + 1;
      int const start = int(number % tiles) << bits;
      number /= tiles;
      tile.start += start * addressing.strides[axis];
      if (axis == addressing.first) tile.first.start = start;
      if (axis == addressing.second) tile.second.start = start;
      int const size = lesser(int(extents_(axis)) - start, 1 << bits);
      if (axis == 0) tile.size.x = size;
      if (axis == 1) tile.size.y = size;
      if (axis == 2) tile.size.z = size;
    }
  }

  /// Starts all of a thread's loads before it uses any.
  KOKKOS_FORCEINLINE_FUNCTION void load(int thread, ScratchView<Tile> const& tiles, int count,
                                        ScratchView<Number> const& values) const {
    Point const size = tiles(operands_in_scratch).size;
    auto const position = [&](int k) {
      int const shifted = thread << tiles(k).rotation;
      return (shifted | shifted >> sum_tile_bits) & (tile_size - 1);
    };
    unsigned negated = 0;
    for (int k = 0; k < count; ++k) {
      int const at = position(k);
      Offset offset = 0;
      int const sign = is_inside(at, size) ? tiles(k).locate(point_at(at), offset) : 0;
      start_copy(&values(k * tile_size + in_scratch(at)), tiles(k).data + offset, sign != 0);
      if (sign < 0) negated |= 1U << k;
    }
    await_copies();
    for (int k = 0; negated >> k != 0; ++k) {
      if ((negated >> k & 1U) == 0) continue;
      Number& value = values(k * tile_size + in_scratch(position(k)));
      value = {-value.re, -value.im};
    }
  }

  /// Adds the terms whose operands are in scratch memory, which are those from `first` on.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Number add(SumResult const& result, unsigned first,
                                                       Number const* values, Number sum) const {
    for (unsigned k = 0; k < result.terms; ++k) {
      SumTerm const term = terms_(result.first_term + k);
      if (unsigned const operand = term.operand - first; operand < operands_in_scratch)
        sum = sum + term.coefficient * conjugate_if(term.conjugate, values[operand * tile_size]);
    }
    return sum;
  }

  ListView<std::uint32_t> extents_;
  ListView<SumAddressing> addressings_;
  ListView<SumGroup> groups_;
  ListView<SumOperand> operands_;
  ListView<SumResult> results_;
  ListView<SumTerm> terms_;
  Bindings bindings_;
  Point bits_;
  unsigned tiles_;
};
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
