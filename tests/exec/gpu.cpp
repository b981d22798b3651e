// The GPU back end against the CPU's, on whole decks.
#include <gtest/gtest.h>

#include "support/counting_vendor.hpp"
#include "support/emulated_gpu.hpp"
#include "support/point_project.hpp"
#include "support/project.hpp"

namespace quarkloom::exec::gpu_tests {
namespace {
using namespace support;

void expect_match(std::vector<std::string> const& operators, int vectors) {
  Project const project(matrix_deck(operators, "{sources: [0, 3], separations: [-1, 0, 2]}"),
                        {.vectors = vectors});
  auto const [expected, on_cpu] = project.run();
  auto const gpu = make_emulated_gpu();
  auto const [found, ample] = project.run({}, gpu.get());
  EXPECT_LT(relative_error(found, expected), rounding);
  // Lanes and wide windows take memory, and are given up before anything is evicted.
  std::size_t const least_peak = on_cpu.statistics.traffic.peak_bytes;
  EXPECT_GT(ample.statistics.traffic.peak_bytes, least_peak);
  for (std::size_t const budget : {2 * least_peak, least_peak / 3}) {
    auto const [squeezed, report] = project.run({.memory = budget}, gpu.get());
    EXPECT_LT(relative_error(squeezed, expected), rounding);
    EXPECT_LE(report.statistics.traffic.peak_bytes, budget);
    EXPECT_EQ(report.statistics.traffic.evictions > 0, budget < least_peak);
  }
}

TEST(Gpu, MatchesTheCpuOnMesons) {
  expect_match({"rho(0,0,0)", "rho_D(0,0,0)", back_to_back("pip", "pi0")}, 17);
}
TEST(Gpu, MatchesTheCpuOnThreePions) {
  expect_match({back_to_back("pip", "pip", "pip(0,0,0)")}, 5);
}
TEST(Gpu, MatchesTheCpuOnBaryons) {
  expect_match({"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"}, 17);
}
TEST(Gpu, MatchesTheCpuOnTwoNucleons) { expect_match({back_to_back("proton", "neutron")}, 6); }

TEST(Gpu, MatchesTheCpuWithoutRoomForRecordings) {
  Project const project(matrix_deck({"rho(0,0,0)", back_to_back("pip", "pi0")}));
  auto const small = make_emulated_gpu(std::size_t{512} << 20U);
  EXPECT_LT(relative_error(project.run({}, small.get()).correlators, project.run().correlators),
            rounding);
}

Counts count(auto const& project) {
  Counts counts;
  (void)run_deck(project.path("deck.yaml"), {},
                 make_counting_device({.host_cores = 4}, counts).get());
  return counts;
}

TEST(Rehearsal, FurtherConfigurationsTakeNoStreamsMemoryOrLists) {
  auto const deck = matrix_deck({"rho(0,0,0)", back_to_back("pip", "pi0")},
                                "{sources: [0, 1], separations: [0, 1, 2]}");
  auto const few = count(Project(replaced(deck, "[1]", "[1, 2]")));
  auto const many = count(Project(replaced(deck, "[1]", "[1, 2, 3, 4, 5, 6]")));
  EXPECT_GT(many.launches, 2 * few.launches);
  EXPECT_EQ(many.streams, few.streams);
  EXPECT_EQ(many.allocations, few.allocations);
  // Only the addresses of the tables are sent again.
  EXPECT_LT(many.list_bytes, 2 * few.list_bytes);
}

TEST(Rehearsal, FurtherTimeSlicesTakeNoStreamsOrMemory) {
  PointData const data({3, 2, 4, 40}, {});
  auto const with = [&](char const* separations) {
    return count(PointProject(point_deck({"pip(1,0,0)", "rho(0,0,1)"}, separations), data));
  };
  auto const few = with("{first: 0, last: 11}");
  auto const many = with("{first: 0, last: 39}");
  EXPECT_GT(many.launches, 2 * few.launches);
  EXPECT_EQ(many.streams, few.streams);
  EXPECT_EQ(many.allocations, few.allocations);
}

TEST(Rehearsal, KernelsOtherThanProductsLoadAtMostTwiceTheirDistinctBytes) {
  using Operators = std::vector<std::string>;
  for (auto const& [operators, vectors] :
       {std::pair{Operators{"rho(0,0,0)", "rho_D(0,0,0)", back_to_back("pip", "pi0")}, 64},
        {{back_to_back("pip", "pip", "pip(0,0,0)")}, 48},
        {{"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"}, 32},
        {{back_to_back("proton", "neutron")}, 24}}) {
    auto const counts = count(Project(matrix_deck(operators, "{sources: [0], separations: [1]}"),
                                      {.nt = 2, .vectors = vectors}));
    for (auto const& kernel : {counts.sums, counts.traces, counts.conversions}) {
      EXPECT_GT(kernel.distinct, 0);
      EXPECT_LE(kernel.loaded, 2 * kernel.distinct) << operators.front();
    }
  }
}
}  // namespace
}  // namespace quarkloom::exec::gpu_tests
