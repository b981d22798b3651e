// Errors are honest: on many ensembles, the one-sigma intervals hold the truth 68% of the
// time, or somewhat more.
#include <gtest/gtest.h>

#include <array>

#include "analysis/ensemble.hpp"
#include "analysis/results.hpp"

namespace quarkloom::analysis::coverage_tests {
namespace {
constexpr int ensembles = 200;
/// Errors allow for close states that the noise would hide, and these spectra have none.
constexpr double most_covered = 0.88 * ensembles;

void expect_honest_errors(Synthetic const& synthetic, Options options = {}) {
  options.lanczos = false;
  options.resamples = 200;
  int covered = 0;
  int far_off = 0;
  for (int seed = 1; seed <= ensembles; ++seed) {
    auto const results = analyze(synthetic.draw(seed), options);
    auto const energy = results.fit[0].energy;
    double const pull = std::abs(energy.value - synthetic.energies[0]) / energy.error;
    covered += pull < 1 ? 1 : 0;
    far_off += pull > 3 ? 1 : 0;
    EXPECT_TRUE(results.flagged.empty()) << seed;
  }
  testing::Test::RecordProperty("covered", covered);
  // The count scatters by 7.
  EXPECT_GE(covered, 0.60 * ensembles);
  EXPECT_LE(covered, most_covered);
  // An ensemble that lacks the rare large samples is off by any method.
  EXPECT_LE(far_off, (synthetic.log_normal ? 0.06 : 0.025) * ensembles);
}

TEST(Coverage, WithTwoExcitedStates) { expect_honest_errors({}); }

TEST(Coverage, WithTwentyConfigurations) {
  expect_honest_errors({.configs = 20}, {.resampling = Resampling::jackknife});
}

TEST(Coverage, OfAPeriodicMesonOnAShortLattice) {
  expect_honest_errors({.configs = 30,
                        .times = 9,
                        .energies = {0.9, 1.7},
                        .period = 16,
                        .noise = 0.1,
                        .time_correlation = 0.95});
}

TEST(Coverage, OfEachLevelOfAMatrixWithStatesBeyondItsBasis) {
  Synthetic const truth{.times = 12,
                        .energies = {0.3, 0.7, 1.2, 1.7},
                        .overlaps = {{1.0, 0.5, 0.4, 0.3}, {0.5, -1.0, 0.5, 0.4}},
                        .growth = 0.2};
  std::array<int, 2> covered{};
  for (int seed = 1; seed <= ensembles; ++seed) {
    auto const levels = analyze(truth.draw(seed), {.resamples = 50, .lanczos = false}).fit;
    for (std::size_t n = 0; n < levels.size(); ++n)
      covered[n] +=
          std::abs(levels[n].energy.value - truth.energies[n]) < levels[n].energy.error ? 1 : 0;
  }
  RecordProperty("covered", testing::PrintToString(covered));
  for (int const count : covered) {
    EXPECT_GE(count, 0.60 * ensembles);
    EXPECT_LE(count, most_covered);
  }
}

TEST(Coverage, WithLogNormalNoise) {
  expect_honest_errors({.configs = 60,
                        .times = 12,
                        .energies = {0.4, 1.2},
                        .noise = 0.3,
                        .growth = 0.15,
                        .time_correlation = 0.9,
                        .log_normal = true});
}

TEST(Coverage, WithAutocorrelation) {
  expect_honest_errors({.configs = 400, .autocorrelation = 0.7});
}
}  // namespace
}  // namespace quarkloom::analysis::coverage_tests
