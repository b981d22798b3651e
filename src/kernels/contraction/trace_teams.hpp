// kernels/contraction/trace_teams.hpp: tables of traces on a GPU.
//
// A team brings a stretch of all its tile's tensors into scratch memory, so each is loaded once. A
// thread sums a block of 4 x 4 traces in registers. If there are more threads than blocks, several
// share a block's elements, and add up their sums at the end in a fixed order.
#pragma once
#include "kernels/contraction/launches.hpp"
#include "kernels/contraction/teams.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array cannot be indexed on a device
namespace quarkloom::kernels {
class TraceTiles {
 public:
  static constexpr int team_size = 128;
  static constexpr std::size_t scratch_bytes() { return bytes_of_scratch(capacity); }

  explicit TraceTiles(TraceLaunch const& launch) : launch_(launch) {}

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    auto const slices = static_cast<unsigned>(launch_.slices);
    TraceTile const tile = launch_.tiles[team.league_rank() / slices];
    unsigned const slice = team.league_rank() % slices;
    ScratchNumbers const scratch = scratch_numbers(team, capacity);
    Shape const shape(tile.table, team.team_size());
    auto const begin = static_cast<Offset>(launch_.elements * slice / slices);
    auto const end = static_cast<Offset>(launch_.elements * (slice + 1) / slices);
    Number* const out = reinterpret_cast<Number*>(
        slices == 1 ? tile.table.results
                    : launch_.partial_sums + slice * launch_.sums + tile.first_sum);
    int const stride = int(slices == 1 ? tile.stride : tile.table.rights);

    for (int first = 0; first < shape.blocks; first += shape.at_once) {
      int const own = first + team.team_rank() % shape.at_once;
      int const lane = team.team_rank() / shape.at_once;
      bool const works = own < shape.blocks && lane < shape.lanes;
      Number sums[block][block] = {};
      for (Offset at = begin; at < end; at += shape.stretch) {
        int const count = int(end - at < shape.stretch ? end - at : shape.stretch);
        load(team, tile.table, shape, at, count, scratch);
        team.team_barrier();
        if (works) multiply(shape, own, lane, count, scratch, sums);
        team.team_barrier();
      }
      for (int k = 0; works && k < block * block; ++k)
        scratch(k * team.team_size() + team.team_rank()) = sums[k / block][k % block];
      team.team_barrier();
      add_lanes(team, tile.table, shape, first, scratch, out, stride);
      team.team_barrier();
    }
  }

 private:
  static constexpr int block = 4;
  static constexpr int capacity = 2304;  // 256 elements of the fewest tensors, or 32 of the most

  /// Block (i, j) has the left tensors i, i + rows, ..., and the right ones j, j + columns, ... So
  /// neighbouring threads read neighbouring numbers.
  struct Shape {
    int rows, columns, blocks;
    int at_once, lanes;
    int pitch;  // between a tensor's elements in scratch; odd, so that they lie in different banks
    int shift = 5, stretch;

    KOKKOS_FORCEINLINE_FUNCTION Shape(TraceTable const& table, int threads)
        : rows((int(table.lefts) + block - 1) / block),
          columns((int(table.rights) + block - 1) / block),
          blocks(rows * columns),
          at_once(blocks < threads ? blocks : threads),
          lanes(threads / at_once),
          pitch(block * (rows + columns) + 1) {
      while ((pitch << (shift + 1)) <= capacity) ++shift;
      stretch = 1 << shift;
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION void load(Team const& team, TraceTable const& table,
                                        Shape const& shape, Offset begin, int count,
                                        ScratchNumbers const& scratch) const {
    int const lefts = int(table.lefts);
    int const all = (lefts + int(table.rights)) << shape.shift;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, all), [&](int at) {
      int const operand = at >> shape.shift;
      int const k = at & (shape.stretch - 1);
      if (k >= count) return;
      bool const is_left = operand < lefts;
      auto const* const data = reinterpret_cast<Number const*>(
          launch_.operands[is_left ? table.first_left + operand
                                   : table.first_right + operand - lefts]);
      Number value = data[begin + k];
      if (!is_left && table.conjugate_right) value.im = -value.im;
      scratch(k * shape.pitch + (is_left ? operand : block * shape.rows + operand - lefts)) = value;
    });
  }

  /// Beyond the table's edge it reads what happens to be there, and those sums are dropped.
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(Shape const& shape, int own, int lane, int count,
                                                   ScratchNumbers const& scratch,
                                                   Number (&sums)[block][block]) {
    int const left = own / shape.columns;
    int const right = block * shape.rows + own % shape.columns;
    for (int k = lane; k < count; k += shape.lanes) {
      Number b[block];
      for (int j = 0; j < block; ++j) b[j] = scratch(k * shape.pitch + right + j * shape.columns);
      for (int i = 0; i < block; ++i) {
        Number const a = scratch(k * shape.pitch + left + i * shape.rows);
        for (int j = 0; j < block; ++j) {
          sums[i][j].re = sums[i][j].re + a.re * b[j].re - a.im * b[j].im;
          sums[i][j].im = sums[i][j].im + a.re * b[j].im + a.im * b[j].re;
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_lanes(Team const& team, TraceTable const& table,
                                                    Shape const& shape, int first,
                                                    ScratchNumbers const& scratch, Number* out,
                                                    int stride) {
    int const rights = int(table.rights);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int(table.lefts) * rights), [&](int at) {
      int const i = at / rights;
      int const j = at % rights;
      int const thread = i % shape.rows * shape.columns + j % shape.columns - first;
      if (thread < 0 || thread >= shape.at_once) return;
      int const start = (i / shape.rows * block + j / shape.columns) * team.team_size() + thread;
      Number sum{0, 0};
      for (int lane = 0; lane < shape.lanes; ++lane) sum += scratch(start + lane * shape.at_once);
      out[i * stride + j] = sum;
    });
  }

  TraceLaunch launch_;
};

struct AddSlices {
  static constexpr int team_size = 128;
  static constexpr std::size_t scratch_bytes() { return 0; }

  TraceLaunch launch;

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    TraceTile const tile = launch.tiles[team.league_rank()];
    auto const* const parts = reinterpret_cast<Number const*>(launch.partial_sums) + tile.first_sum;
    int const rights = int(tile.table.rights);
    int const count = int(tile.table.lefts) * rights;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int at) {
      Number sum{0, 0};
      for (std::size_t slice = 0; slice < launch.slices; ++slice)
        sum += parts[slice * launch.sums + at];
      reinterpret_cast<Number*>(tile.table.results)[at / rights * tile.stride + at % rights] = sum;
    });
  }
};
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
