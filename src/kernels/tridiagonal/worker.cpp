#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>

#include "kernels/back_end/back_end.hpp"
#include "kernels/back_end/transpose.hpp"
#include "kernels/tridiagonal/paths.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop a pack's attributes
namespace quarkloom::kernels::tridiagonal {
namespace {
// Its packs take 32 KiB, and so stay in the first cache.
constexpr std::size_t default_chunk = 128;
constexpr std::size_t cache_line = 64;
constexpr std::size_t most_lanes = sizeof(WidePack) / sizeof(double);

struct Alone {
  static constexpr int team_rank() { return 0; }
  static constexpr int team_size() { return 1; }
  static void team_barrier() {}
};

/// Moves chunks between their arrays and the lanes of packs. The last block overlaps the one
/// before.
template <class Pack>
struct Lanes {
  static constexpr int width = sizeof(Pack) / sizeof(double);
  std::size_t starts[width];
  int rows;

  /// The lanes' hopping defeats the processor's own prefetching of the chunks that come next.
  [[gnu::always_inline]] void fetch_ahead(double const* array, int row) const {
    // An integer, because the address may lie beyond the array. A prefetch never faults.
    auto const first =
        reinterpret_cast<std::uintptr_t>(array + starts[width - 1] + rows) + row * sizeof(Pack);
    for (std::size_t byte = 0; byte < width * sizeof(Pack); byte += cache_line) {
      __builtin_prefetch(reinterpret_cast<void const*>(first + byte), 0, 2);
    }
  }

  [[gnu::always_inline]] void load(double const* from, Pack* to) const {
    if (rows < width) {
      for (int row = 0; row < rows; ++row) {
        for (int lane = 0; lane < width; ++lane) to[row][lane] = from[starts[lane] + row];
      }
      return;
    }
    for (int next = 0; next < rows; next += width) {
      int const row = std::min(next, rows - width);
      Pack block[width];
#pragma GCC unroll 8
      for (int k = 0; k < width; ++k) std::memcpy(&block[k], from + starts[k] + row, sizeof(Pack));
      transpose(block);
#pragma GCC unroll 8
      for (int k = 0; k < width; ++k) to[row + k] = block[k];
      fetch_ahead(from, next);
    }
  }

  [[gnu::always_inline]] void store(Pack const* from, double* to) const {
    if (rows < width) {
      for (int row = 0; row < rows; ++row) {
        for (int lane = 0; lane < width; ++lane) to[starts[lane] + row] = from[row][lane];
      }
      return;
    }
    for (int next = 0; next < rows; next += width) {
      int const row = std::min(next, rows - width);
      Pack block[width];
#pragma GCC unroll 8
      for (int k = 0; k < width; ++k) block[k] = from[row + k];
      transpose(block);
#pragma GCC unroll 8
      for (int k = 0; k < width; ++k) std::memcpy(to + starts[k] + row, &block[k], sizeof(Pack));
      fetch_ahead(to, next);
    }
  }
};

template <class Pack>
[[gnu::always_inline]] inline void run_with(Pass const& pass, double* scratch) {
  constexpr int width = Lanes<Pack>::width;
  // An odd pitch keeps the four arrays out of each other's cache sets.
  std::size_t const pitch = pass.rows | 1;
  Rows<Pack> const rows(reinterpret_cast<Pack*>(scratch), pitch);
  int const last = pass.rows - 1;
  for (std::size_t item = 0; item < pass.size(); item += width) {
    Lanes<Pack> lanes{{}, pass.rows};
    std::size_t joining_rows[width];
    for (int lane = 0; lane < width; ++lane) {
      // Spare lanes repeat the last chunk.
      auto const place = pass.place(std::min(item + lane, pass.size() - 1));
      lanes.starts[lane] = place.row;
      joining_rows[lane] = place.joining_row;
    }
    lanes.load(pass.batch.lower, rows.lower);
    lanes.load(pass.batch.diagonal, rows.diagonal);
    lanes.load(pass.batch.upper, rows.upper);
    lanes.load(pass.batch.right, rows.right);
    reduce(Alone{}, rows, last);
    if (pass.job == Job::solve) {
      solve_ends(rows, last);
    } else {
      for (int lane = 0; lane < width; ++lane) {
        pass.exchange_ends({scratch + lane, pitch * width}, width, joining_rows[lane]);
      }
    }
    if (pass.job == Job::condense) continue;
    substitute(Alone{}, rows, last);
    lanes.store(rows.right, pass.batch.solution);
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void run_pass(Pass const& pass, double* scratch) {
  if (has_wide_registers()) {
    run_with<WidePack>(pass, scratch);
  } else {
    run_with<NarrowPack>(pass, scratch);
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void check_residuals(Batch const batch, Solved* outcomes) {
  bool const coupled = batch.length > 1;
  for (std::size_t system = 0; system < batch.count; ++system) {
    std::size_t const first = system * batch.length;
    std::size_t const last = first + batch.length - 1;
    std::size_t misses = 0;
    for (std::size_t at = first + 1; at < last; ++at) misses += !batch.row_holds(at, true, true);
    bool const holds = misses == 0 && batch.row_holds(first, false, coupled) &&
                       batch.row_holds(last, coupled, false);
    outcomes[system] = holds ? Solved::by_reduction : Solved::by_pivoting;
  }
}
}  // namespace

void reduce_as_worker(Batch const& batch, TridiagonalOptions const& options, Solved* outcomes) {
  std::size_t const chunk = options.chunk > 0 ? options.chunk : default_chunk;
  // A few systems at a time, so that they are still in a cache for the later passes and the check.
  std::size_t const group = std::clamp<std::size_t>(65536 / batch.length, 1, most_lanes);
  alignas(
      sizeof(WidePack)) double scratch[4 * (TridiagonalOptions::longest_chunk + 1) * most_lanes];
  auto const joining =
      std::make_unique_for_overwrite<double[]>(joining_numbers(batch.part(0, group), chunk));
  for (std::size_t first = 0; first < batch.count; first += group) {
    Batch const part = batch.part(first, std::min(group, batch.count - first));
    run_passes(part, chunk, joining.get(), [&](Pass const& pass) { run_pass(pass, scratch); });
    check_residuals(part, outcomes + first);
  }
}
}  // namespace quarkloom::kernels::tridiagonal
// NOLINTEND(modernize-avoid-c-arrays)
