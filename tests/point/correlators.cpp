// Point-to-all correlators against distillation with a vector for each site, and against formulas.
#include <gtest/gtest.h>

#include <algorithm>

#include "results/output.hpp"
#include "support/emulated_gpu.hpp"
#include "support/late_device.hpp"
#include "support/point_project.hpp"
#include "support/propagator_writer.hpp"

namespace quarkloom::support::correlators_tests {
namespace {
void expect_as_distillation(std::vector<std::string> const& operators) {
  PointData const data({3, 1, 2, 4}, {2, 0, 1, 2});
  auto const deck = point_deck(operators);
  auto const expected = by_distillation(deck, data);
  EXPECT_GT(largest_magnitude(expected.at("matrix")), 0.1);
  PointProject const project(deck, data);
  EXPECT_LT(relative_error(project.run().correlators, expected), rounding);
  EXPECT_LT(relative_error(project.run({.savings = {.symmetry = false}}).correlators, expected),
            rounding);
}

TEST(PointToAll, MesonsMatchDistillation) {
  expect_as_distillation(
      {"pip(1,0,0)", "rho(-1,0,1)", "pip(-1,0,0) + 2*i*rho(0,0,0)", "kp(1,0,0)"});
}

TEST(PointToAll, BaryonsMatchDistillation) {
  expect_as_distillation({"proton(1,0,0)", "wide(-1,0,1)", "delta(0,0,0)", "sigma(1,0,1)"});
}

TEST(PointToAll, SeveralMesonsMatchDistillation) {
  expect_as_distillation(
      {"pip(1,0,0) * pip(-1,0,0) * kp(0,0,1)", "pip(1,0,1) * rho(0,0,0) * kp(1,0,0)"});
}

TEST(PointToAll, BaryonsWithMesonsMatchDistillation) {
  expect_as_distillation({"proton(1,0,0) * kp(-1,0,0)", "i * kp(1,0,1) * wide(0,0,0)"});
}

TEST(PointToAll, TwoBaryonsMatchDistillation) {
  expect_as_distillation({"proton(1,0,0) * neutron(-1,0,0)", "neutron(0,0,1) * proton(1,0,0)"});
}

// With a smeared source and a point sink, the propagator at the source has no g5-hermiticity.
TEST(PointToAll, APionFromASmearedSourceIsTheProjectedSquareOfItsPropagator) {
  PointData const data({7, 9, 40, 2}, {5, 1, 33, 1});
  PointProject const project(point_deck({"pip(1,-2,3)"}, "[0, 1]"), data);
  Values expected(2);
  for (int dt = 0; dt < 2; ++dt) {
    auto const& slice = data.light[1 - dt];
    for (std::size_t k = 0; k < slice.size(); k += 144) {
      double square = 0;
      for (auto const value : std::span(slice).subspan(k, 144)) square += std::norm(value);
      expected[dt] += data.phase({1, -2, 3}, k / 144) * square;
    }
  }
  for (int const threads : {1, 2, 5}) {
    EXPECT_LT(relative_error(project.run({.threads = threads}).correlators.at("matrix"), expected),
              rounding);
  }
}

/// The same propagator, from a source at the origin.
PointData moved_to_origin(PointData const& data, double sign_across_boundary) {
  PointData moved(data.extents, {});
  auto const [lx, ly, lz, nt] = data.extents;
  auto const [x0, y0, z0, t0] = data.source;
  for (int t = 0; t < nt; ++t) {
    for (int k = 0; k < lx * ly * lz * 144; ++k) {
      int const site = k / 144;
      int const from =
          ((site / lx / ly + z0) % lz * ly + (site / lx + y0) % ly) * lx + (site + x0) % lx;
      moved.light[t][k] = (t + t0 >= nt ? sign_across_boundary : 1) *
                          data.light[(t + t0) % nt][from * 144 + k % 144];
    }
  }
  return moved;
}

TEST(PointToAll, ASourceAwayFromTheOriginIsATranslation) {
  PointData const data({3, 4, 5, 4}, {1, 3, 2, 3});
  auto const deck = point_deck({"proton(1,-1,2)", "pip(0,1,0)"}, "{first: -3, last: 3}");
  PointProject const project(deck, data);
  auto const away = project.run().correlators;
  EXPECT_EQ(results::read_output(project.path("out/correlators_1.h5")).source_times,
            std::vector{3});
  auto const at_origin = [&](double sign) {
    return PointProject(deck, moved_to_origin(data, sign)).run().correlators;
  };
  EXPECT_LT(relative_error(at_origin(-1), away), rounding);
  EXPECT_GT(relative_error(at_origin(1), away), clearly_different);

  PointData periodic = data;
  periodic.record = support::chroma_record(data.source, 1);
  PointData moved = moved_to_origin(data, 1);
  moved.record = support::chroma_record({}, 1);
  EXPECT_LT(relative_error(PointProject(deck, periodic).run().correlators,
                           PointProject(deck, moved).run().correlators),
            rounding);
}

class Mixed : public testing::Test {
 protected:
  PointData data{{5, 7, 3, 4}, {4, 0, 1, 1}};
  std::string deck = point_deck({"sigma(0,1,0)", "kp(1,0,0) * proton(0,0,-1)"});
  PointProject project{deck, data};
  Computed expected = project.run();
};

TEST_F(Mixed, PrecisionsMayDifferBetweenQuarks) {
  data.single_precision = true;  // the random values are floats
  EXPECT_LT(relative_error(PointProject(deck, data).run().correlators, expected.correlators),
            rounding);
}

TEST_F(Mixed, AGpuAndALateDeviceAgree) {
  for (auto const& device : {make_emulated_gpu(), make_late_device()}) {
    EXPECT_LT(relative_error(project.run({}, device.get()).correlators, expected.correlators),
              rounding);
  }
}

TEST_F(Mixed, ThePlanPredictsTheRun) {
  auto const planned = project.plan().statistics;
  EXPECT_NEAR(planned.multiply_adds / expected.report.statistics.multiply_adds, 1, 1e-12);
  EXPECT_EQ(planned.traffic.peak_bytes, expected.report.statistics.traffic.peak_bytes);
}

TEST_F(Mixed, ABudgetIsKeptOrRefused) {
  std::size_t const budget = expected.report.statistics.traffic.peak_bytes * 2 / 3;
  auto const squeezed = project.run({.memory = budget});
  EXPECT_LE(squeezed.report.statistics.traffic.peak_bytes, budget);
  EXPECT_LT(relative_error(squeezed.correlators, expected.correlators), rounding);
  EXPECT_THROW((void)project.run({.memory = 50'000}), InputError);
}

TEST_F(Mixed, MemoryDoesNotGrowWithTheTimeExtent) {
  auto const longer =
      PointProject(replaced(deck, "[1, 2, -3]", "{first: 0, last: 15}"), {{5, 7, 3, 16}, {}})
          .run()
          .report.statistics;
  EXPECT_EQ(longer.traffic.peak_bytes, expected.report.statistics.traffic.peak_bytes);
  EXPECT_EQ(longer.host_bytes, expected.report.statistics.host_bytes);
}

TEST(PointToAll, OperatorsAndMomentaShareTheWorkAtEachSite) {
  auto const cost = [](std::vector<std::string> const& operators) {
    return PointProject(point_deck(operators), {{8, 8, 8, 4}, {}}).plan().statistics.multiply_adds;
  };
  EXPECT_LT(cost({"proton(0,0,0)", "proton(0,0,1)", "proton(0,0,-1)"}),
            1.05 * cost({"proton(0,0,0)"}));
  EXPECT_LT(cost({"proton(0,0,0)", "neutron(0,0,0)"}), 1.3 * cost({"proton(0,0,0)"}));
}

TEST(PointToAll, TheExampleDeckRuns) {
  auto const text =
      replaced(read_text("input/point-to-all.yaml"), "{first: 1000, last: 1100, step: 20}", "[1]");
  PointProject const project(replaced(text, "out/point_", "out/correlators_"), {{2, 2, 3, 16}, {}});
  for (auto const& [name, values] : project.run().correlators)
    EXPECT_GT(largest_magnitude(values), 0.1) << name;
}

TEST(PointToAll, AnOperatorThatCancelsAtOneSiteGivesZero) {
  PointProject const project(point_deck({"pip(0,0,1) - pip(0,0,-1)"}), {{2, 2, 3, 4}, {}});
  EXPECT_EQ(project.run().correlators.at("matrix"), Values(3));
}
}  // namespace
}  // namespace quarkloom::support::correlators_tests
