// kernels/contraction/gpu/tile_product.hpp: a team's product of 64 rows with 64 columns, for sums
// of matrix products and for tables of traces.
//
// The factors pass through scratch memory in stages of a few inner indices, and the next stage
// arrives while one is multiplied. A complex product is three real ones, whose sums stay in
// registers.
//
// The work is laid out for 128 threads in four warps. A warp has every second block of 16 rows by 8
// columns, so that a tile that is not full still occupies all four. Within a block, thread 4 g + t
// has the rows g and g + 8 and the columns 2 t and 2 t + 1, as the tensor cores demand. On a CPU, a
// team has fewer threads, and each stands in for several.
#pragma once
#include "kernels/contraction/gpu/teams.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array cannot be indexed on a device
namespace quarkloom::kernels {
/// What is done to the factors of a stage as they are read.
struct Modifiers {
  std::uint64_t conjugated_columns = 0;
  bool conjugates_rows = false, negates = false;
  Number const* scale = nullptr;  // of the columns, if any
};

template <int Depth, int Stages, int Parts>
class TileProduct {
 public:
  static constexpr int threads = 128;
  static constexpr int depth = Depth;                           // inner indices in a stage
  static constexpr int per_thread = tile_side * depth / threads;  // of one factor in a stage
  static constexpr int scratch_size = 2 * tile_side * depth * Stages;

  KOKKOS_FORCEINLINE_FUNCTION TileProduct(Team const& team, int rows, int columns)
      : team_(team),
        scratch_(take_scratch<Number>(team, scratch_size)),
        rows_(rows),
        columns_(columns) {}

  /// Where a stage has inner index k of a row, or of column c at `tile_side + c`. The exclusive or
  /// puts the numbers that 8 threads touch together into different banks.
  KOKKOS_FORCEINLINE_FUNCTION static int position(int line, int k) {
    return 2 * tile_side * k + (line ^ (2 * (k & 3) + (k >> 2)));
  }

  /// Adds `stages` stages. `factors.fetch(thread, stage)` starts a thread's copies for the stage
  /// that `factors.fetched()` then steps past, and `factors.next()` gives each stage's Modifiers.
  template <class Factors>
  KOKKOS_FORCEINLINE_FUNCTION void add(Factors& factors, int stages) {
    int filled = Stages - 1;
    int full = 0;
    for (int stage = 1 - Stages; stage < stages; ++stage) {
      if (stage >= 0) {
        await_copies<Stages - 2>();
        team_.team_barrier();
      }
      filled = filled + 1 == Stages ? 0 : filled + 1;
      if (stage + Stages - 1 < stages) {
        for_threads([&](unsigned thread, Sums&) { factors.fetch(thread, &scratch_(filled * stage_size)); });
        factors.fetched();
      }
      commit_copies();
      if (stage < 0) continue;
      Modifiers const modifiers = factors.next();
      for_threads([&](unsigned thread, Sums& sums) {
        if (rows_ > tile_side - 16 && columns_ > tile_side - 8) {
          multiply<true>(thread, &scratch_(full * stage_size), modifiers, sums);
        } else {
          multiply<false>(thread, &scratch_(full * stage_size), modifiers, sums);
        }
      });
      full = full + 1 == Stages ? 0 : full + 1;
    }
    team_.team_barrier();
  }

  /// Calls take(row, column, sum) for the rows of one half of the tile.
  template <int Half, class Take>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_sum(Take const& take) {
    for_threads([&](unsigned thread, Sums& sums) {
      QUARKLOOM_UNROLL
      for (int at = 0; at < 16; ++at) {
        int const row = first_row(thread, Half) + thread % 32 / 4 + 8 * (at / 2 % 2);
        int const column = first_column(thread, at / 4) + 2 * (thread % 4) + at % 2;
        auto const& parts = sums[Half][at / 4];
        int const k = at % 4;
        if (row >= rows_ || column >= columns_) continue;
        if constexpr (Parts == 3) {
        take(row, column, Number{parts[0][k] - parts[1][k], parts[2][k] - parts[0][k] - parts[1][k]});
        } else {
        take(row, column, Number{parts[0][k], parts[1][k]});
        }
      }
    });
  }

  /// Free for other uses between calls of add().
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ScratchView<Number> const& scratch() const {
    return scratch_;
  }

 private:
  static constexpr int stage_size = 2 * tile_side * depth;

  /// [block's row][block's column][re re, im im, or (re + im)(re + im)][place in the block]
  using Sums = double[2][4][Parts][4];

  struct Factor {
    double parts[3];
  };

  KOKKOS_FORCEINLINE_FUNCTION static int first_row(unsigned thread, int block) {
    return 16 * (2 * block + thread / 64);
  }
  KOKKOS_FORCEINLINE_FUNCTION static int first_column(unsigned thread, int block) {
    return 8 * (2 * block + thread / 32 % 2);
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_threads(Body const& body) {
    if constexpr (QUARKLOOM_ON_DEVICE) {
      body(team_.team_rank(), sums_[0]);
    } else {
      for (unsigned thread = team_.team_rank(); thread < threads; thread += team_.team_size())
        body(thread, sums_[thread]);
    }
  }

  template <bool IsFull>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(unsigned thread, Number const* stage,
                                            Modifiers const& modifiers, Sums& sums) const {
    auto const left = [&](Number const* at) {
      Number const z = conjugate_if(modifiers.conjugates_rows, *at);
      return Factor{{z.re, z.im, Parts == 3 ? z.re + z.im : negate_if(true, z.im)}};
    };
    auto const right = [&](int first, int within, int k) {
      Number z = conjugate_if(((modifiers.conjugated_columns >> (first + within)) & 1U) != 0,
                              stage[position(within, k) + tile_side + first]);
      z = {negate_if(modifiers.negates, z.re), negate_if(modifiers.negates, z.im)};
      if (modifiers.scale != nullptr) z = *modifiers.scale * z;
      return Factor{{z.re, z.im, z.re + z.im}};
    };
    int const g = thread % 32 / 4;
    int const t = thread % 4;
    // The tensor cores take four inner indices at once, one from each thread.
    constexpr int at_once = has_tensor_cores ? 4 : 1;
    QUARKLOOM_KEEP_LOOP
    for (int first = 0; first < depth; first += at_once) {
      int const k = has_tensor_cores ? first + t : first;
      Factor a[2][2];
      QUARKLOOM_UNROLL
      for (int i = 0; i < 4; ++i) a[i / 2][i % 2] = left(stage + position(g, k) + first_row(thread, i / 2) + 8 * (i % 2));
      QUARKLOOM_UNROLL
      for (int j = 0; j < 4; ++j) {
        if (!IsFull && first_column(thread, j) >= columns_) break;
        Factor const b = right(first_column(thread, j), has_tensor_cores ? g : 2 * t, k);
        Factor const next = has_tensor_cores ? b : right(first_column(thread, j), 2 * t + 1, k);
        QUARKLOOM_UNROLL
        for (int i = 0; i < 2; ++i) {
          if (!IsFull && first_row(thread, i) >= rows_) break;
          auto const mma = [&](int to, int p, int q) {
            add_block_product(sums[i][j][to], a[i][0].parts[p], a[i][1].parts[p], b.parts[q], next.parts[q]);
          };
          if constexpr (Parts == 3) { mma(0,0,0); mma(1,1,1); mma(2,2,2); }
          else { mma(0,0,0); mma(1,0,1); mma(0,2,1); mma(1,1,0); }
        }
      }
    }
  }

  Team const& team_;
  ScratchView<Number> scratch_;
  int rows_, columns_;
  Sums sums_[QUARKLOOM_ON_DEVICE ? 1 : threads] = {};
};
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
