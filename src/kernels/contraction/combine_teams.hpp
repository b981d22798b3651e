// kernels/contraction/combine_teams.hpp: linear combinations of reordered tensors, on a GPU.
//
// A team makes one tile of a result, which spans its last axis (x) and one other (y). The tile is
// summed in scratch memory, so each operand can be read along whichever of the two it is
// contiguous.
#pragma once
#include <algorithm>

#include "kernels/contraction/launches.hpp"
#include "kernels/contraction/teams.hpp"

namespace quarkloom::kernels {
class CombineTiles {
 public:
  static constexpr int team_size = 256;
  static constexpr std::size_t scratch_bytes() { return bytes_of_scratch(side * pitch); }

  std::size_t teams_per_step = 0;  // the most that any second axis needs

  CombineTiles(tensor::Layout const& layout, Combination const* combinations, Source const* sources)
      : combinations_(combinations),
        sources_(sources),
        to_(addressing_of(layout)),
        last_(layout.rank - 1) {
    std::ranges::copy(layout.extents, extents_);
    for (int second = last_ == 0 ? -1 : 0; second < last_; ++second) {
      std::size_t teams = count_tiles(extents_[last_]);
      for (int axis = 0; axis < last_; ++axis)
        teams *= axis == second ? count_tiles(extents_[axis]) : extents_[axis];
      teams_per_step = std::max(teams_per_step, teams);
    }
  }

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto const teams = static_cast<unsigned>(teams_per_step);
    Combination const step = combinations_[team.league_rank() / teams];
    Tile const tile = tile_of(step.second_axis, team.league_rank() % teams);
    if (tile.rest != 0 || lies_below_diagonal(tile)) return;
    ScratchNumbers const sums = scratch_numbers(team, side * pitch);
    for (unsigned k = 0; k < step.sources; ++k) {
      add(team, tile, sources_[step.first_source + k], k > 0, sums);
      team.team_barrier();
    }
    Plane const plane = plane_of(to_, tile);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tile.height * side), [&](int at) {
      int const x = at % side;
      int const y = at / side;
      Offset offset = 0;
      if (x >= tile.width || plane.locate(tile.x + x, tile.y + y, offset) <= 0) return;
      reinterpret_cast<Number*>(step.result)[offset] =
          step.sources == 0 ? Number{0, 0} : sums(y * pitch + x);
    });
  }

 private:
  static constexpr int side = 32;
  static constexpr int pitch = side + 1;  // so that a column lies in different banks

  struct Tile {
    int second_axis, x, y, width, height;
    unsigned others;  // the other coordinates, as digits with the last axis lowest
    unsigned rest;    // not 0 if there is no such tile
  };

  /// A coordinate that is fixed, or is x or y.
  struct Coordinate {
    int fixed, of_x, of_y;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int at(int x, int y) const {
      return fixed + of_x * x + of_y * y;
    }
  };

  /// A tensor's elements within a tile.
  struct Plane {
    Offset base, x_stride, y_stride, pair_stride;
    Coordinate first, second;  // of the packed pair
    int pair_extent;

    /// Returns the element's sign, which is 0 on the diagonal of a packed pair.
    KOKKOS_FORCEINLINE_FUNCTION int locate(int x, int y, Offset& offset) const {
      offset = base + x * x_stride + y * y_stride;
      if (pair_extent == 0) return 1;
      int const i = first.at(x, y);
      int const j = second.at(x, y);
      offset += pair_index(i < j ? i : j, i < j ? j : i, pair_extent) * pair_stride;
      return (i < j) - (j < i);
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION static unsigned count_tiles(unsigned extent) {
    return (extent + side - 1) / side;
  }

  /// Loops over all axes, and not indices into arrays, keep everything in registers.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile tile_of(int second_axis, unsigned number) const {
    unsigned columns = 1;
    unsigned rows = 1;
    unsigned others = 1;
    for (int axis = 0; axis < tensor::max_rank; ++axis) {
      if (axis == last_) columns = extents_[axis];
      if (axis == second_axis) rows = extents_[axis];
      if (axis < last_ && axis != second_axis) others *= extents_[axis];
    }
    int const x = side * int(number % count_tiles(columns));
    number /= count_tiles(columns);
    int const y = side * int(number % count_tiles(rows));
    number /= count_tiles(rows);
    int const width = int(columns) - x;
    int const height = int(rows) - y;
    return {second_axis,
            x,
            y,
            width < side ? width : side,
            height < side ? height : side,
            number % others,
            number / others};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Plane plane_of(Addressing const& addressing,
                                                           Tile const& tile) const {
    Plane plane{0, 0, 0, addressing.pair_stride, {}, {}, int(addressing.pair_extent)};
    unsigned digits = tile.others;
    for (int axis = tensor::max_rank - 1; axis >= 0; --axis) {
      if (axis > last_) continue;
      Coordinate coordinate{0, axis == last_, axis == tile.second_axis};
      if (axis != last_ && axis != tile.second_axis) {
        coordinate.fixed = int(digits % extents_[axis]);
        digits /= extents_[axis];
      }
      plane.base += coordinate.fixed * addressing.strides[axis];
      plane.x_stride += coordinate.of_x * addressing.strides[axis];
      plane.y_stride += coordinate.of_y * addressing.strides[axis];
      if (axis == addressing.first) plane.first = coordinate;
      if (axis == addressing.second) plane.second = coordinate;
    }
    return plane;
  }

  /// A packed result has no elements there.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool lies_below_diagonal(Tile const& tile) const {
    Plane const plane = plane_of(to_, tile);
    return plane.pair_extent != 0 &&
           plane.first.at(tile.x, tile.y) >=
               plane.second.at(tile.x + tile.width - 1, tile.y + tile.height - 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Team const& team, Tile const& tile, Source const& source,
                                       bool accumulate, ScratchNumbers const& sums) const {
    Plane const plane = plane_of(source.addressing, tile);
    bool const along_y = plane.y_stride == 1 || (plane.pair_stride == 1 && plane.second.of_y == 1);
    auto const* const data = reinterpret_cast<Number const*>(source.data);
    double const re = source.re;
    double const im = source.im;
    double const sign_of_im = source.sign_of_im;
    int const lines = along_y ? tile.width : tile.height;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, lines * side), [&](int at) {
      int const x = along_y ? at / side : at % side;
      int const y = along_y ? at % side : at / side;
      if (x >= tile.width || y >= tile.height) return;
      Offset offset = 0;
      double const sign = plane.locate(tile.x + x, tile.y + y, offset);
      Number const value = sign == 0 ? Number{0, 0} : data[offset];
      Number sum{sign * (re * value.re - im * sign_of_im * value.im),
                 sign * (im * value.re + re * sign_of_im * value.im)};
      if (accumulate) sum += sums(y * pitch + x);
      sums(y * pitch + x) = sum;
    });
  }

  Combination const* combinations_;
  Source const* sources_;
  Addressing to_;
  int last_;
  unsigned extents_[tensor::max_rank] = {};  // NOLINT(modernize-avoid-c-arrays): read on a device
};
}  // namespace quarkloom::kernels
