// kernels/contraction/gpu/trace_teams.hpp: tables of traces, as products of matrices whose rows are
// whole tensors.
//
// A team multiplies a whole tile over one slice of the elements, even if few of its cells are
// wanted, since that takes no longer than loading its tensors. A second kernel adds up the slices.
#pragma once
#include "kernels/contraction/gpu/tile_product.hpp"

namespace quarkloom::kernels {
class TraceTiles {
  /// The elements that a row or column of the tile takes in.
  struct alignas(16) Stretch {
    Number const* start;
    Offset length;
  };

 public:
  static constexpr int team_size = TileProduct::threads;
  static constexpr std::size_t scratch_bytes() {
    return bytes_of_scratch<Number>(TileProduct::scratch_size) +
           bytes_of_scratch<Stretch>(2 * tile_side);
  }

  TraceTiles(TraceLaunch const& launch, Bindings const& bindings, Number* partial_sums)
      : tiles_(view_of(launch.tiles, bindings)),
        operands_(view_of(launch.operands, bindings)),
        cells_(view_of(launch.cells, bindings)),
        bindings_(bindings),
        partial_sums_(partial_sums),
        elements_(Offset(launch.elements)),
        slices_(launch.slices) {}

  [[nodiscard]] std::size_t teams() const { return bindings_.lanes * tiles_.size() * slices_; }

  /// Neighbouring teams have the same slice, so tensors that their tiles share come from the cache.
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    TraceTile const& tile = tiles_(unsigned(team.league_rank()) % unsigned(tiles_.size()));
    unsigned const of_all_lanes = unsigned(team.league_rank()) / unsigned(tiles_.size());
    int const lefts = int(tile.lefts);
    int const rights = int(tile.rights);
    int const folds = int(tile.folds);
    Offset const stages = count_parts(elements_, Offset{TileProduct::depth} * slices_ * folds);

    TileProduct product(team, lefts * folds, rights * folds);
    auto const stretches = take_scratch<Stretch>(team, 2 * tile_side);
    for_team(team, 2 * tile_side, [&](int line) {
      int const count = line < tile_side ? lefts : rights;
      int const fold = line % tile_side / count;
      int const operand = line % tile_side % count + (line < tile_side ? 0 : lefts);
      Offset const first = (of_all_lanes % slices_ * folds + fold) * stages * TileProduct::depth;
      Number const* const start =
          bindings_.at(of_all_lanes / slices_, operands_(tile.first_operand + operand));
      stretches(line) = fold < folds && first < elements_
                            ? Stretch{start + first, elements_ - first}
                            : Stretch{start, 0};
    });
    team.team_barrier();
    Factors factors{stretches.data(), tile.conjugated};
    product.add(factors, int(stages));

    Number* const out = partial_sums_ + of_all_lanes * cells_.size();
    keep_cells<0>(team, product, tile, out);
    keep_cells<1>(team, product, tile, out);
  }

 private:
  struct Factors {
    Stretch const* stretches;
    std::uint64_t conjugated;
    Offset done = 0;

    KOKKOS_FORCEINLINE_FUNCTION void fetch(unsigned thread, Number* stage) const {
      constexpr int step = TileProduct::threads / TileProduct::depth;
      int const line = thread / TileProduct::depth;
      int const k = thread % TileProduct::depth;
      QUARKLOOM_UNROLL
      for (int m = 0; m < 2 * TileProduct::per_thread; ++m) {
        Stretch const stretch = stretches[line + m * step];
        start_copy(stage + TileProduct::position(line, k) + m * step, stretch.start + done + k,
                   done + k < stretch.length);
      }
    }
    KOKKOS_FORCEINLINE_FUNCTION void fetched() { done += TileProduct::depth; }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Modifiers next() const { return {conjugated}; }
  };

  /// Scratch memory holds half a tile.
  template <int Half>
  KOKKOS_FORCEINLINE_FUNCTION void keep_cells(Team const& team, TileProduct& product,
                                              TraceTile const& tile, Number* out) const {
    constexpr int rows = tile_side / 2;
    static_assert(rows * tile_side <= TileProduct::scratch_size);
    if (Half * rows >= int(tile.lefts * tile.folds)) return;
    auto const& sums = product.scratch();
    product.for_each_sum<Half>(
        [&](int row, int column, Number sum) { sums(row % rows * tile_side + column) = sum; });
    team.team_barrier();
    for_team(team, int(tile.cells), [&](int at) {
      TraceCell const cell = cells_(tile.first_cell + at);
      Number sum = Half > 0 && cell.row < rows ? out[cell.result] : Number{0, 0};
      for (unsigned fold = 0; fold < tile.folds; ++fold) {
        unsigned const row = fold * tile.lefts + cell.row;
        if (row / rows == Half)
          sum = sum + sums(row % rows * tile_side + fold * tile.rights + cell.column);
      }
      if (Half > 0 || cell.row < rows) out[cell.result] = sum;
    });
    team.team_barrier();
  }

  ListView<TraceTile> tiles_;
  ListView<Place> operands_;
  ListView<TraceCell> cells_;
  Bindings bindings_;
  Number* partial_sums_;  // [lane][slice][result]
  Offset elements_;
  unsigned slices_;
};

/// A thread's vector lanes share the slices of one result.
struct AddSlices {
  static constexpr int team_size = 256;  // threads times vector lanes

  Number const* partial_sums;
  Number* results;
  unsigned per_lane, lanes, slices;

  [[nodiscard]] int vector_length() const { return slices < 16 ? 1 : slices < 128 ? 8 : 32; }

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    unsigned const at = team.league_rank() * team.team_size() + team.team_rank();
    if (at >= lanes * per_lane) return;
    Number const* const parts =
        partial_sums + Offset{at / per_lane} * slices * per_lane + at % per_lane;
    Kokkos::complex<double> sum;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, slices),
        [&](unsigned slice, Kokkos::complex<double>& own) {
          Number const part = parts[Offset{slice} * per_lane];
          own += Kokkos::complex<double>(part.re, part.im);
        },
        sum);
    Kokkos::single(Kokkos::PerThread(team), [&] { results[at] = {sum.real(), sum.imag()}; });
  }
};
}  // namespace quarkloom::kernels
