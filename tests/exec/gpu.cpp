// The GPU back end against the CPU's, on whole decks.
#include <gtest/gtest.h>

#include "support/emulated_gpu.hpp"
#include "support/project.hpp"

namespace quarkloom::exec {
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
}  // namespace
}  // namespace quarkloom::exec
