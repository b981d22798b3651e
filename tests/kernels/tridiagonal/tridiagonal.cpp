// The tridiagonal solver on both paths, against an independent solve by plane rotations.
#include "kernels/tridiagonal/tridiagonal.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <random>

#include "core/in_parallel.hpp"

namespace quarkloom::kernels::tridiagonal_tests {
namespace {
using testing::Each;
using testing::ElementsAre;
using Numbers = std::vector<double>;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The entries that must be ignored are NaN.
TridiagonalSystems random_systems(std::size_t count, std::size_t length, double dominance = 2) {
  TridiagonalSystems systems(count, length);
  std::mt19937 engine(length);
  for (auto* numbers : {&systems.lower, &systems.diagonal, &systems.upper, &systems.right}) {
    for (double& number : *numbers) number = 2.0 * engine() / std::mt19937::max() - 1;
  }
  for (double& number : systems.diagonal) number += std::copysign(dominance, number);
  for (std::size_t at = 0; at < count * length; at += length) {
    systems.lower[at] = systems.upper[at + length - 1] = not_a_number;
  }
  return systems;
}

Numbers solve_by_rotations(TridiagonalSystems const& systems, std::size_t system) {
  std::size_t const n = systems.length;
  std::size_t const at = system * n;
  auto const upper = [&](std::size_t k) { return k + 1 < n ? systems.upper[at + k] : 0; };
  using Row = std::array<long double, 4>;
  std::vector<Row> rows{{systems.diagonal[at], upper(0), 0, systems.right[at]}};
  for (std::size_t k = 1; k < n; ++k) {
    Row& top = rows.back();
    Row below{systems.lower[at + k], systems.diagonal[at + k], upper(k), systems.right[at + k]};
    long double const cosine = top[0] / std::hypot(top[0], below[0]);
    long double const sine = below[0] / std::hypot(top[0], below[0]);
    for (std::size_t j = 0; j < 4; ++j) {
      long double const rotated = cosine * top[j] + sine * below[j];
      below[j] = cosine * below[j] - sine * top[j];
      top[j] = rotated;
    }
    rows.push_back({below[1], below[2], 0, below[3]});
  }
  Numbers x(n + 2);
  for (std::size_t k = n; k-- > 0;) {
    x[k] = (rows[k][3] - rows[k][1] * x[k + 1] - rows[k][2] * x[k + 2]) / rows[k][0];
  }
  x.resize(n);
  return x;
}

struct Tridiagonal : testing::TestWithParam<std::string> {
  TridiagonalOptions options{
      .path = GetParam() == "workers" ? TridiagonalPath::workers : TridiagonalPath::teams,
      .team_size = GetParam() == "gpu_teams_of_two" ? 2 : 0};
  Numbers solutions;

  std::vector<Solved> solve(TridiagonalSystems const& systems) {
    solutions.assign(systems.right.size(), 0);
    return solve_tridiagonal(systems, solutions, options);
  }

  void expect_solution(TridiagonalSystems const& systems, std::size_t system,
                       double tolerance) const {
    auto const expected = solve_by_rotations(systems, system);
    double size = 0;
    for (double const value : expected) size = std::max(size, std::abs(value));
    for (std::size_t k = 0; k < systems.length; ++k) {
      ASSERT_NEAR(solutions[system * systems.length + k], expected[k], tolerance * size)
          << "row " << k << " of " << systems.length << ", system " << system;
    }
  }

  // The fallback would hide a wrong reduction, so none may be needed.
  void expect_reduction(std::size_t count, std::size_t length) {
    auto const systems = random_systems(count, length);
    ASSERT_THAT(solve(systems), Each(Solved::by_reduction)) << length;
    for (std::size_t k = 0; k < count; ++k) expect_solution(systems, k, 1e-14);
  }
};

TEST_P(Tridiagonal, ReducesEveryShortLength) {
  for (std::size_t length = 1; length <= 35; ++length) expect_reduction(1 + length % 11, length);
}

TEST_P(Tridiagonal, ReducesLengthsAroundTheChunks) {
  for (std::size_t const power : {64, 128, 256, 512, 1024}) {
    for (std::size_t length = power - 1; length <= power + 2; ++length) expect_reduction(3, length);
  }
  expect_reduction(1, 131073);
}

TEST_P(Tridiagonal, CutsTheJoiningSystemInTurn) {
  for (std::size_t const chunk : {4, 5, 9, 16}) {
    options.chunk = chunk;
    for (std::size_t const length : {5, 6, 16, 17, 18, 19, 82, 257}) expect_reduction(3, length);
  }
}

TEST_P(Tridiagonal, SolvesSystemsThatAreNotDominant) {
  auto const systems = random_systems(400, 24, 0);
  auto const outcomes = solve(systems);
  EXPECT_GT(std::ranges::count(outcomes, Solved::by_reduction), 360);
  // Condition numbers reach about 1e6.
  for (std::size_t k = 0; k < systems.count; ++k) expect_solution(systems, k, 1e-8);
}

TEST_P(Tridiagonal, PivotsJustTheSystemsThatMissTheResidual) {
  for (std::size_t const length : {2, 12, 700}) {
    // A zero pivot gives NaN. A tiny one gives finite numbers that are wrong.
    for (double const pivot : {0.0, 1e-13}) {
      auto systems = random_systems(3, length);
      std::size_t const row = length == 2 ? 0 : length - 3;
      systems.diagonal[length + row] = pivot;
      EXPECT_THAT(solve(systems),
                  ElementsAre(Solved::by_reduction, Solved::by_pivoting, Solved::by_reduction));
      for (std::size_t k = 0; k < 3; ++k) expect_solution(systems, k, 1e-11);
    }
  }
}

TEST_P(Tridiagonal, LargeRowsDoNotHideAnErrorInSmallOnes) {
  auto systems = random_systems(1, 40);
  systems.diagonal[37] = 1e-13;
  systems.diagonal[0] *= 1e30;
  systems.right[0] *= 1e30;
  EXPECT_THAT(solve(systems), ElementsAre(Solved::by_pivoting));
}

TEST_P(Tridiagonal, ASolutionThatUnderflowsNeedsNoPivoting) {
  auto systems = random_systems(1, 2000);
  std::fill(systems.right.begin() + 1, systems.right.end(), 0);
  EXPECT_THAT(solve(systems), ElementsAre(Solved::by_reduction));
  expect_solution(systems, 0, 1e-14);
}

TEST_P(Tridiagonal, ReportsSingularSystemsAndSparesTheirNeighbours) {
  for (std::size_t const length : {1, 7, 600}) {
    auto systems = random_systems(4, length);
    std::size_t const row = length / 2;
    systems.lower[row] = systems.diagonal[row] = systems.upper[row] = 0;
    systems.right[2 * length + row] = not_a_number;
    systems.diagonal[3 * length + row] = std::numeric_limits<double>::infinity();
    EXPECT_THAT(solve(systems), ElementsAre(Solved::singular, Solved::by_reduction,
                                            Solved::singular, Solved::singular));
    EXPECT_THAT(std::span(solutions).first(length), Each(testing::IsNan()));
    expect_solution(systems, 1, 1e-14);
  }
}

TEST_P(Tridiagonal, ThreadsChangeNoBit) {
  auto const systems = random_systems(4500, 31, 0);
  auto const outcomes = solve(systems);
  ASSERT_THAT(outcomes, testing::Contains(Solved::by_pivoting));
  options.threads = 3;
  in_parallel(2, 2, [&](std::size_t /*caller*/) {
    Numbers again(solutions.size());
    EXPECT_TRUE(solve_tridiagonal(systems, again, options) == outcomes);
    EXPECT_TRUE(again == solutions);
  });
}

TEST_P(Tridiagonal, RefusesWrongSizesAndTakesEmptyBatches) {
  EXPECT_THAT(solve({0, 5}), testing::IsEmpty());
  EXPECT_THAT(solve({2, 0}), testing::SizeIs(2));
  auto systems = random_systems(2, 5);
  for (std::size_t const chunk : {3, 513}) {
    options.chunk = chunk;
    EXPECT_THROW(solve(systems), std::invalid_argument);
  }
  options.chunk = 0;
  systems.upper.pop_back();
  EXPECT_THROW(solve(systems), std::invalid_argument);
}

// Teams run on the GPU in a CUDA build, where scripts/check-build finds them by name.
INSTANTIATE_TEST_SUITE_P(Paths, Tridiagonal,
                         testing::Values("workers", "gpu_teams", "gpu_teams_of_two"),
                         [](auto const& path) { return path.param; });
}  // namespace
}  // namespace quarkloom::kernels::tridiagonal_tests
