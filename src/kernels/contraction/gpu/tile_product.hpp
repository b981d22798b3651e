// kernels/contraction/gpu/tile_product.hpp: a team's product of 64 rows with 64 columns, for sums
// of matrix products and for tables of traces.
//
// The factors pass through scratch memory in stages of a few inner indices, and the next stage
// arrives while one is multiplied. The sums stay in registers, which have no room for the third sum
// that a complex product in three real ones would need.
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

class TileProduct {
 public:
  static constexpr int threads = 128;
  static constexpr int depth = 8;                                 // inner indices in a stage
  static constexpr int per_thread = tile_side * depth / threads;  // of one factor in a stage
  static constexpr int stage_size = 2 * tile_side * depth;
  static constexpr int scratch_size = 2 * stage_size;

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
    for (int stage = -1; stage < stages; ++stage) {
      if (stage >= 0) {
        await_copies();
        team_.team_barrier();
      }
      if (stage + 1 < stages) {
        Number* const next = &scratch_(((stage + 1) & 1) * stage_size);
        for_threads([&](unsigned thread, Sums&) { factors.fetch(thread, next); });
        factors.fetched();
      }
      if (stage < 0) continue;
      Modifiers const modifiers = factors.next();
      Number const* const full = &scratch_((stage & 1) * stage_size);
      for_threads([&](unsigned thread, Sums& sums) {
        if (rows_ > tile_side - 16 && columns_ > tile_side - 8) {
          multiply<true>(thread, full, modifiers, sums);
        } else {
          multiply<false>(thread, full, modifiers, sums);
        }
      });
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
        if (row < rows_ && column < columns_)
          take(row, column, Number{parts[0][at % 4], parts[1][at % 4]});
      }
    });
  }

  /// Free for other uses between calls of add().
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ScratchView<Number> const& scratch() const {
    return scratch_;
  }

 private:
  /// [block's row][block's column][real or imaginary][place in the block]
  using Sums = double[2][4][2][4];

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
    auto const right = [&](int first, int within, int k) {
      Number z = conjugate_if(((modifiers.conjugated_columns >> (first + within)) & 1U) != 0,
                              stage[position(within, k) + tile_side + first]);
      z = {negate_if(modifiers.negates, z.re), negate_if(modifiers.negates, z.im)};
      return modifiers.scale == nullptr ? z : *modifiers.scale * z;
    };
    int const g = thread % 32 / 4;
    int const t = thread % 4;
    // The tensor cores take four inner indices at once, one from each thread.
    constexpr int at_once = has_tensor_cores ? 4 : 1;
    QUARKLOOM_KEEP_LOOP
    for (int first = 0; first < depth; first += at_once) {
      int const k = has_tensor_cores ? first + t : first;
      Number a[2][2];
      QUARKLOOM_UNROLL
      for (int i = 0; i < 4; ++i) {
        int const at = position(g, k) + first_row(thread, i / 2) + 8 * (i % 2);
        a[i / 2][i % 2] = conjugate_if(modifiers.conjugates_rows, stage[at]);
      }
      QUARKLOOM_UNROLL
      for (int j = 0; j < 4; ++j) {
        if (!IsFull && first_column(thread, j) >= columns_) break;
        Number const b = right(first_column(thread, j), has_tensor_cores ? g : 2 * t, k);
        Number const next = has_tensor_cores ? b : right(first_column(thread, j), 2 * t + 1, k);
        QUARKLOOM_UNROLL
        for (int i = 0; i < 2; ++i) {
          if (!IsFull && first_row(thread, i) >= rows_) break;
          Number const upper = a[i][0];
          Number const lower = a[i][1];
          add_block_product(sums[i][j][0], upper.re, lower.re, b.re, next.re);
          add_block_product(sums[i][j][1], upper.re, lower.re, b.im, next.im);
          add_block_product(sums[i][j][0], upper.im, lower.im, negate_if(true, b.im),
                            negate_if(true, next.im));
          add_block_product(sums[i][j][1], upper.im, lower.im, b.re, next.re);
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
