// The tridiagonal solver, with its residual check, beside LAPACK's dgtsv on as many threads.
#include "kernels/tridiagonal/tridiagonal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <stdexcept>

#include "core/in_parallel.hpp"
#include "core/machine.hpp"
#include "kernel_tables.hpp"
#include "kernels/back_end/kokkos_session.hpp"
#include "timing.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): LAPACK fixes the name
extern "C" void dgtsv_(int const* length, int const* columns, double* lower, double* diagonal,
                       double* upper, double* right, int const* pitch, int* status);

namespace quarkloom::benchmarks {
namespace {
using kernels::TridiagonalPath;
using kernels::TridiagonalSystems;

/// With a `dominance` of 2 or more, no system needs pivoting.
TridiagonalSystems random_systems(std::size_t count, std::size_t length, double dominance) {
  TridiagonalSystems systems(count, length);
  std::minstd_rand engine(length);
  for (auto* numbers : {&systems.lower, &systems.diagonal, &systems.upper, &systems.right}) {
    for (double& number : *numbers) number = 2.0 * engine() / std::minstd_rand::max() - 1;
  }
  for (double& number : systems.diagonal) number += std::copysign(dominance, number);
  return systems;
}

/// Destroys the matrices, and leaves the solutions in `right`.
void solve_with_lapack(TridiagonalSystems& systems, int threads) {
  std::size_t const tasks = std::min<std::size_t>(systems.count, 16 * threads);
  auto const length = static_cast<int>(systems.length);
  in_parallel(threads, tasks, [&](std::size_t task) {
    int const columns = 1;
    for (auto k = task * systems.count / tasks; k < (task + 1) * systems.count / tasks; ++k) {
      std::size_t const at = k * systems.length;
      int status = 0;
      dgtsv_(&length, &columns, &systems.lower[at + 1], &systems.diagonal[at], &systems.upper[at],
             &systems.right[at], &length, &status);
    }
  });
}

void require_agreement(std::vector<double> const& found, std::vector<double> const& expected) {
  auto const close = [](double a, double b) { return std::abs(a - b) < 1e-4 * (1 + std::abs(b)); };
  if (!std::ranges::equal(found, expected, close)) {
    throw std::runtime_error("the tridiagonal solver and dgtsv disagree");
  }
}

Row measure(TridiagonalSystems const& systems, std::string const& kind, int repeats) {
  int const threads = available_cores();
  bool const has_teams = kernels::kokkos_can_start();
  std::vector<double> solutions(systems.right.size());
  std::vector<kernels::Solved> outcomes;
  TridiagonalSystems copy = systems;
  auto const time_path = [&](TridiagonalPath path) {
    std::ranges::fill(solutions, 0);
    double const seconds = seconds_of([&] {
      outcomes = kernels::solve_tridiagonal(systems, solutions, {.threads = threads, .path = path});
    });
    require_agreement(solutions, copy.right);
    return seconds;
  };
  double lapack = std::numeric_limits<double>::infinity();
  double teams = lapack;
  double workers = lapack;
  // The extra round pays for starting Kokkos.
  for (int round = 0; round <= repeats; ++round) {
    copy = systems;
    lapack = std::min(lapack, seconds_of([&] { solve_with_lapack(copy, threads); }));
    workers = std::min(workers, time_path(TridiagonalPath::workers));
    if (has_teams) teams = std::min(teams, time_path(TridiagonalPath::teams));
  }
  auto const per_unknown = [&](double seconds) {
    return fmt::format("{:.2f}", 1e9 * seconds / solutions.size());
  };
  double const pivoted = std::ranges::count(outcomes, kernels::Solved::by_pivoting);
  return {kind,
          std::to_string(systems.length),
          std::to_string(systems.count),
          std::to_string(threads),
          per_unknown(lapack),
          per_unknown(workers),
          fmt::format("{:.1f}", lapack / workers),
          has_teams ? per_unknown(teams) : "no GPU",
          fmt::format("{:.1f}%", 100 * pivoted / systems.count)};
}
}  // namespace

std::vector<Row> measure_tridiagonal(Effort const& effort) {
  auto const unknowns = static_cast<std::size_t>(effort.scale * (1U << 22U));
  std::vector<Row> rows{{"matrices", "unknowns", "systems", "threads", "dgtsv ns per unknown",
                         "workers ns", "speed-up",
                         kernels::kokkos_has_gpu() ? "GPU teams ns, with copies" : "teams ns",
                         "pivoted"}};
  auto const add = [&](std::string const& kind, std::size_t length, double dominance) {
    auto const count = std::max<std::size_t>(unknowns / length, 1);
    rows.push_back(measure(random_systems(count, length, dominance), kind, effort.repeats));
  };
  add("general", 32, 0);
  for (std::size_t const length : {32, 64, 128, 512, 4096, 32768, 262144}) {
    add("dominant", length, 2);
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
