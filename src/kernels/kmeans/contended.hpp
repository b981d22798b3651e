// kernels/kmeans/contended.hpp: the Kokkos kernels of k-means in which threads add to shared sums.
#pragma once
#include <Kokkos_Core.hpp>

#include "kernels/back_end/back_end.hpp"
#include "kernels/kmeans/bodies.hpp"
#include "kernels/kmeans/warp_lock.hpp"

namespace quarkloom::kernels {
/// One thread's part in with_lock().
class Contender {
 public:
  KOKKOS_FUNCTION explicit Contender(int* lock) : lock_(lock) { warp_ = threads_of_warp(); }

  [[nodiscard]] KOKKOS_FUNCTION unsigned all() const { return 1; }
  [[nodiscard]] KOKKOS_FUNCTION bool any(unsigned waiting) const {
    return any_in_warp(warp_, waiting != 0);
  }
  [[nodiscard]] KOKKOS_FUNCTION unsigned try_lock(unsigned waiting) const {
    return waiting != 0 && Kokkos::atomic_compare_exchange(lock_, 0, 1) == 0 ? 1 : 0;
  }
  KOKKOS_FUNCTION void unlock(unsigned /*holding*/) const {
    (void)Kokkos::atomic_exchange(lock_, 0);
  }
  /// Kokkos's atomics are relaxed: they order nothing else.
  KOKKOS_FUNCTION void fence() const { Kokkos::memory_fence(); }

 private:
  int* lock_;
  [[maybe_unused]] unsigned warp_ = 0;
};

/// A rectangle of the table of sums, which has a row for each cluster.
struct Window {
  Offset first_row, rows, first_column, columns;
};

/// Sums with a lock for each row or for each cell, in global or team memory.
struct LockedSums {
  double volatile* sums;  // a GPU's first cache does not see what other processors write
  int* locks;
  Window window;
  bool lock_per_cell;

  KOKKOS_FUNCTION void add(LabelledPoints const& points, Offset point) const {
    Offset const row = points.labels[point] - window.first_row;
    if (row < 0 || row >= window.rows) return;
    Offset const width = lock_per_cell ? 1 : window.columns;
    for (Offset first = 0; first < window.columns; first += width) {
      Contender thread(locks + (lock_per_cell ? row * window.columns + first : row));
      with_lock(thread, [&] {
        for (Offset k = first; k < first + width; ++k) {
          Offset const cell = row * window.columns + k;
          sums[cell] = sums[cell] + points.term(point, window.first_column + k);
        }
      });
    }
  }
};

struct AddAtomically {
  LabelledPoints points;
  double* sums;

  KOKKOS_FUNCTION void operator()(Offset point) const {
    double* const row = sums + points.labels[point] * points.columns();
    for (Offset k = 0; k < points.columns(); ++k)
      Kokkos::atomic_add(row + k, points.term(point, k));
  }
};

struct AddUnderGlobalLocks {
  LabelledPoints points;
  LockedSums sums;

  KOKKOS_FUNCTION void operator()(Offset point) const { sums.add(points, point); }
};

/// A team sums its share of the points in its scratch memory, and adds the result atomically.
struct AddUnderTeamLocks {
  /// With a lock each they take 24 KiB, which every execution space offers a team.
  static constexpr Offset max_cells = 2048;
  static constexpr int scratch_bytes = max_cells * (sizeof(double) + sizeof(int)) + 64;

  LabelledPoints points;
  double* sums;
  Window window;  // of at most max_cells
  bool lock_per_cell;

  template <class Team>
  KOKKOS_FUNCTION void operator()(Team const& team) const {
    Offset const cells = window.rows * window.columns;
    auto const& scratch = team.team_shmem();
    auto* const own = static_cast<double*>(scratch.get_shmem_aligned(cells * sizeof(double), 8));
    auto* const locks = static_cast<int*>(scratch.get_shmem_aligned(cells * sizeof(int), 8));
    Offset const rank = team.team_rank();
    Offset const threads = team.team_size();
    for (Offset cell = rank; cell < cells; cell += threads) {
      own[cell] = 0;
      locks[cell] = 0;
    }
    team.team_barrier();

    Offset const share = (points.count - 1) / team.league_size() + 1;
    Offset const first = team.league_rank() * share;
    LockedSums const locked{own, locks, window, lock_per_cell};
    for (Offset point = first + rank; point < smaller(first + share, points.count);
         point += threads)
      locked.add(points, point);
    team.team_barrier();

    for (Offset cell = rank; cell < cells; cell += threads) {
      Offset const row = window.first_row + cell / window.columns;
      Offset const column = window.first_column + cell % window.columns;
      Kokkos::atomic_add(sums + row * points.columns() + column, own[cell]);
    }
  }
};
}  // namespace quarkloom::kernels
