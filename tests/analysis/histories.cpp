// What the order and the scatter of the configurations show: autocorrelation and exceptional ones.
#include "analysis/expectations.hpp"

namespace quarkloom::analysis::histories_tests {
namespace {
TEST(Autocorrelation, SetsTheBinsAndTheErrors) {
  auto const data =
      Synthetic{.configs = 2000, .times = 8, .energies = {0.4}, .growth = 0, .autocorrelation = 0.8}
          .draw(1);
  auto const results = analyze(data, {.resampling = Resampling::jackknife, .lanczos = false});
  double const time = 0.5 * 1.8 / 0.2;
  EXPECT_TRUE(agrees(results.statistics.autocorrelation_time, time, 1.5));
  EXPECT_GT(results.statistics.bin_size, 5 * time);
  auto const first = results.correlators[0].correlator[0];
  EXPECT_NEAR(first.error / first.value / (0.03 * std::sqrt(2 * time / 2000)), 1, 0.3);

  auto const naive = analyze(data, {.resampling = Resampling::jackknife,
                                    .bin_size = 1,
                                    .fit_start = 1,
                                    .exponentials = 1,
                                    .lanczos = false});
  EXPECT_LT(naive.correlators[0].correlator[0].error, first.error / 2);
  EXPECT_TRUE(has_note(naive, "are too small"));
}

TEST(Autocorrelation, IndependentConfigurationsAreNotBinned) {
  EXPECT_EQ(analyze(Synthetic{.configs = 400}.draw(1), quick).statistics.bin_size, 1);
}

TEST(Autocorrelation, AWeakSlowModeIsFoundInTheEnergysOwnHistory) {
  Synthetic const truth{.configs = 1000, .times = 12, .energies = {0.4}, .growth = 0};
  Synthetic const mode{.configs = 1000, .times = 1, .noise = 1, .autocorrelation = 0.96};
  int covered = 0;
  int covered_by_bins = 0;
  int noted = 0;
  for (int seed = 1; seed <= 40; ++seed) {
    auto const slow = mode.draw(100 + seed).values;
    auto const results = analyze(
        changed(truth.draw(seed),
                [&](Complex value, Place at) {
                  return value *
                         (1 + 0.001 * at.time *
                                  (slow[at.config].real() / mode.exact(0, 0, 0).real() - 1));
                }),
        {.resamples = 50, .fit_start = 1, .exponentials = 1, .lanczos = false});
    auto const& level = results.fit[0];
    covered += std::abs(level.energy.value - 0.4) < level.energy.error ? 1 : 0;
    covered_by_bins +=
        std::abs(level.energy.value - 0.4) < results.chain.binned_error(level.observable) ? 1 : 0;
    noted += has_note(results, "slow mode") ? 1 : 0;
  }
  EXPECT_GE(covered, 22);
  EXPECT_GT(covered, covered_by_bins + 3);
  EXPECT_GT(noted, 10);
}

TEST(Autocorrelation, ARefusalNamesTheWideningThatCausedItAndKeepsTheData) {
  int named = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    try {
      (void)analyze(Synthetic{.configs = 50,
                              .times = 8,
                              .energies = {0.4},
                              .noise = 0.6,
                              .growth = 0,
                              .time_correlation = 0.99,
                              .autocorrelation = 0.8}
                        .draw(seed),
                    quick);
    } catch (NoEnergy const& error) {
      EXPECT_EQ(error.results().correlators.at(0).correlator.size(), 7);
      named +=
          testing::Value(std::string(error.what()), testing::HasSubstr("which widens all errors"))
              ? 1
              : 0;
    }
  }
  EXPECT_GT(named, 0);
}

TEST(Autocorrelation, AChainThatOnlyDriftsIsRefused) {
  expect_refusal(changed(Synthetic{}.draw(1),
                         [](Complex value, Place at) { return value * (1 + 0.02 * at.config); }),
                 "too few independent samples");
}

TEST(Flags, LogNormalDataAreClean) {
  for (int seed = 1; seed <= 20; ++seed) {
    Gaussian gaussian(seed);
    double factor = 1;
    auto const data =
        changed(Synthetic{.configs = seed % 2 == 0 ? 25 : 400, .times = 10}.draw(seed),
                [&](Complex value, Place at) {
                  if (at.time == 0) factor = std::exp(0.5 * gaussian());
                  return factor * value;
                });
    EXPECT_TRUE(analyze(data, quick).flagged.empty()) << seed;
  }
}

TEST(Flags, APlantedConfigurationIsFlaggedAndKept) {
  for (double const factor : {2.0, 0.3, -1.0}) {
    auto const clean = Synthetic{.configs = 50}.draw(1);
    auto const results = analyze(
        changed(clean,
                [&](Complex value, Place at) { return at.config == 40 ? factor * value : value; }),
        quick);
    ASSERT_EQ(results.flagged.size(), 1);
    EXPECT_EQ(results.flagged[0].config, 1040);
    EXPECT_NEAR(results.correlators[0].correlator[0].value /
                    analyze(clean, quick).correlators[0].correlator[0].value,
                1 + (factor - 1) / 50, 0.002);
  }
}

TEST(Flags, OneBadValueOfOneOperatorIsFound) {
  auto const data = changed(three_operators().draw(1), [](Complex value, Place at) {
    return at.config == 7 && at.sink == 2 && at.source == 2 && at.time == 9 ? 1.2 * value : value;
  });
  auto const results = analyze(data, quick);
  ASSERT_EQ(results.flagged.size(), 1);
  EXPECT_EQ(results.flagged[0].config, 1007);
  EXPECT_EQ(results.history.name, "op2 at separation 9");
  EXPECT_TRUE(analyze(data, {.flag_threshold = 100, .lanczos = false}).flagged.empty());
}

TEST(Flags, AConfigurationThatDrownsTheSignalIsNamed) {
  expect_refusal(
      changed(Synthetic{}.draw(1),
              [](Complex value, Place at) { return at.config == 40 ? 1e4 * value : value; }),
      "configuration 1040");
}
}  // namespace
}  // namespace quarkloom::analysis::histories_tests
