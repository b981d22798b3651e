#include <Kokkos_Core.hpp>
#include <algorithm>

#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/tridiagonal/paths.hpp"

namespace quarkloom::kernels::tridiagonal {
namespace {
using Space = Kokkos::DefaultExecutionSpace;
using Memory = Space::memory_space;
using Teams = Kokkos::TeamPolicy<Space>;
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
template <class Number>
using OnHost = Kokkos::View<Number*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

constexpr bool on_gpu = !Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
constexpr int warp = 32;

struct ReduceChunk {
  Pass pass;

  [[nodiscard]] KOKKOS_FUNCTION std::size_t scratch_bytes() const {
    return 4 * sizeof(double) * pass.rows;
  }

  KOKKOS_FUNCTION void operator()(Teams::member_type const& team) const {
    Rows<double> const rows(static_cast<double*>(team.team_shmem().get_shmem(scratch_bytes())),
                            pass.rows);
    Pass::Place const place = pass.place(team.league_rank());
    int const last = pass.rows - 1;
    for (int row = team.team_rank(); row <= last; row += team.team_size()) {
      rows.lower[row] = pass.batch.lower[place.row + row];
      rows.diagonal[row] = pass.batch.diagonal[place.row + row];
      rows.upper[row] = pass.batch.upper[place.row + row];
      rows.right[row] = pass.batch.right[place.row + row];
    }
    team.team_barrier();
    reduce(team, rows, last);
    if (team.team_rank() == 0) {
      if (pass.job == Job::solve) {
        solve_ends(rows, last);
      } else {
        pass.exchange_ends(rows, 1, place.joining_row);
      }
    }
    team.team_barrier();
    if (pass.job == Job::condense) return;
    substitute(team, rows, last);
    for (int row = team.team_rank(); row <= last; row += team.team_size()) {
      pass.batch.solution[place.row + row] = rows.right[row];
    }
  }
};

struct CheckRow {
  Batch batch;
  int* missed;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    std::size_t const row = at % batch.length;
    if (!batch.row_holds(at, row > 0, row + 1 < batch.length)) {
      Kokkos::atomic_fetch_or(missed + at / batch.length, 1);
    }
  }
};

void launch(Pass const& pass, int team_size) {
  ReduceChunk const kernel{pass};
  auto const teams_of = [&](int threads) {
    return Teams(static_cast<int>(pass.size()), threads)
        .set_scratch_size(0, Kokkos::PerTeam(kernel.scratch_bytes()));
  };
  // The first round has work for a thread for every second row. Barriers are too slow on a CPU.
  if (team_size <= 0) team_size = on_gpu ? (pass.rows + 2 * warp - 1) / (2 * warp) * warp : 1;
  int const most = teams_of(1).team_size_max(kernel, Kokkos::ParallelForTag());
  Kokkos::parallel_for("kernels::tridiagonal", teams_of(std::min(team_size, most)), kernel);
}
}  // namespace

void reduce_in_teams(Batch const& batch, TridiagonalOptions const& options, Solved* outcomes) {
  std::size_t const chunk = options.chunk > 0 ? options.chunk : TridiagonalOptions::longest_chunk;
  std::size_t const rows = batch.count * batch.length;
  auto const turn = use_kokkos();
  // In a CPU's execution space, mirrors are the arrays themselves.
  auto const upload = [rows](double const* numbers) {
    return Kokkos::create_mirror_view_and_copy(Memory(), OnHost<double const>(numbers, rows));
  };
  auto const lower = upload(batch.lower);
  auto const diagonal = upload(batch.diagonal);
  auto const upper = upload(batch.upper);
  auto const right = upload(batch.right);
  OnHost<double> const result(batch.solution, rows);
  auto const solution = Kokkos::create_mirror_view(Memory(), result);
  Kokkos::View<double*, Memory> const joining("tridiagonal::joining",
                                              joining_numbers(batch, chunk));
  Kokkos::View<int*, Memory> const missed("tridiagonal::missed", batch.count);

  Batch const there{lower.data(),    diagonal.data(), upper.data(), right.data(),
                    solution.data(), batch.count,     batch.length};
  run_passes(there, chunk, joining.data(),
             [&](Pass const& pass) { launch(pass, options.team_size); });
  Kokkos::parallel_for("kernels::tridiagonal_residuals", Range(0, rows),
                       CheckRow{there, missed.data()});
  Kokkos::fence();

  Kokkos::deep_copy(result, solution);
  auto const flags = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), missed);
  std::transform(flags.data(), flags.data() + batch.count, outcomes,
                 [](int flag) { return flag == 0 ? Solved::by_reduction : Solved::by_pivoting; });
}
}  // namespace quarkloom::kernels::tridiagonal
