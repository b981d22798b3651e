#include "kernels/tridiagonal/tridiagonal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "core/in_parallel.hpp"
#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/tridiagonal/paths.hpp"

namespace quarkloom::kernels {
namespace {
using tridiagonal::Batch;

// Enough to be worth a thread's start, or a trip to the GPU.
constexpr std::size_t rows_per_task = 1U << 16U;

/// A row during elimination, from the column of the current pivot on.
struct Band {
  double pivot, next, after_next, right;
};

/// Gaussian elimination with row exchanges, whose entries grow by at most a factor of 2.
bool solve_with_pivoting(Batch const& system, std::vector<Band>& rows) {
  std::size_t const n = system.length;
  auto const upper = [&](std::size_t k) { return k + 1 < n ? system.upper[k] : 0.0; };
  rows.resize(n);
  rows[0] = {system.diagonal[0], upper(0), 0, system.right[0]};
  for (std::size_t k = 1; k < n; ++k) {
    Band& top = rows[k - 1];
    Band below{system.lower[k], system.diagonal[k], upper(k), system.right[k]};
    if (std::abs(below.pivot) > std::abs(top.pivot)) std::swap(top, below);
    double const factor = below.pivot / top.pivot;
    rows[k] = {below.next - factor * top.next, below.after_next - factor * top.after_next, 0,
               below.right - factor * top.right};
  }
  double next = 0;
  double after_next = 0;
  for (std::size_t k = n; k-- > 0;) {
    Band const& row = rows[k];
    double const unknown = (row.right - row.next * next - row.after_next * after_next) / row.pivot;
    if (!std::isfinite(unknown) || !std::isfinite(row.pivot)) return false;
    system.solution[k] = unknown;
    after_next = std::exchange(next, unknown);
  }
  return true;
}

void pivot_where_marked(Batch const& batch, Solved* outcomes) {
  std::vector<Band> rows;
  for (std::size_t k = 0; k < batch.count; ++k) {
    if (outcomes[k] == Solved::by_reduction) continue;
    Batch const system = batch.part(k, 1);
    if (solve_with_pivoting(system, rows)) continue;
    outcomes[k] = Solved::singular;
    std::fill_n(system.solution, system.length, std::numeric_limits<double>::quiet_NaN());
  }
}

bool uses_teams(TridiagonalPath path, std::size_t rows) {
  if (path == TridiagonalPath::automatic) return rows >= rows_per_task && kokkos_has_gpu();
  if (path == TridiagonalPath::teams && !kokkos_can_start()) {
    throw std::runtime_error("this build's Kokkos teams need a GPU, and there is none");
  }
  return path == TridiagonalPath::teams;
}
}  // namespace

std::vector<Solved> solve_tridiagonal(TridiagonalSystems const& systems,
                                      std::span<double> solutions,
                                      TridiagonalOptions const& options) {
  std::size_t const rows = systems.count * systems.length;
  for (std::size_t const size : {systems.lower.size(), systems.diagonal.size(),
                                 systems.upper.size(), systems.right.size(), solutions.size()}) {
    if (size != rows) throw std::invalid_argument("a tridiagonal array has the wrong size");
  }
  if (options.chunk != 0 && (options.chunk < TridiagonalOptions::shortest_chunk ||
                             options.chunk > TridiagonalOptions::longest_chunk)) {
    throw std::invalid_argument("the tridiagonal solver's chunk is out of range");
  }
  std::vector<Solved> outcomes(systems.count, Solved::by_reduction);
  if (rows == 0) return outcomes;

  Batch const batch{systems.lower.data(), systems.diagonal.data(), systems.upper.data(),
                    systems.right.data(), solutions.data(),        systems.count,
                    systems.length};
  bool const in_teams = uses_teams(options.path, rows);
  if (in_teams) tridiagonal::reduce_in_teams(batch, options, outcomes.data());
  std::size_t const per_task = std::max<std::size_t>(rows_per_task / batch.length, 1);
  in_parallel(options.threads, (batch.count + per_task - 1) / per_task, [&](std::size_t task) {
    std::size_t const first = task * per_task;
    Batch const part = batch.part(first, std::min(per_task, batch.count - first));
    if (!in_teams) tridiagonal::reduce_as_worker(part, options, &outcomes[first]);
    pivot_where_marked(part, &outcomes[first]);
  });
  return outcomes;
}
}  // namespace quarkloom::kernels
