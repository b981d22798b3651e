// Data that determine no energy get a message, and never a number.
#include <limits>

#include "analysis/expectations.hpp"

namespace quarkloom::analysis::refusals_tests {
namespace {
TEST(Refusals, TooFewSamplesOrSeparations) {
  expect_refusal(Synthetic{.configs = 7}.draw(1), "too few samples");
  expect_refusal(Synthetic{}.draw(1), "give 12 or less", {.bin_size = 13});
  expect_refusal(Synthetic{.times = 3}.draw(1), "too few separations");
  expect_refusal(Synthetic{}.draw(1), "too few separations", {.t_min = 40});
  expect_refusal(Synthetic{.noise = 0}.draw(1), "all samples are equal");
  EXPECT_TRUE(
      has_note(analyze(Synthetic{.configs = 8}.draw(1), quick), "errors are themselves uncertain"));
}

TEST(Refusals, ValuesThatAreNotFinite) {
  auto data = Synthetic{}.draw(1);
  data.sink_one_points = data.source_one_points = std::vector<Complex>(100);
  data.source_one_points[9] = std::numeric_limits<double>::infinity();
  expect_refusal(data, "configuration 1009 has a one-point function");
  data.values[data.index(3, 0, 0, 5)] = std::numeric_limits<double>::quiet_NaN();
  expect_refusal(data, "configuration 1003 has a value");
  data.values.pop_back();
  EXPECT_THROW((void)analyze(data), std::invalid_argument);
}

TEST(Refusals, SeparationsThatCannotBe) {
  auto data = Synthetic{}.draw(1);
  data.time.period = 16;
  expect_refusal(data, "beyond the period");
  data.separations[4] = 3;
  expect_refusal(data, "occurs twice");
}

TEST(Refusals, NoiseAndConstants) {
  for (int seed = 1; seed <= 20; ++seed) {
    Gaussian gaussian(seed);
    auto const noise = [&](Complex, Place) { return gaussian(); };
    expect_refusal(changed(Synthetic{.configs = 30}.draw(1), noise), "no signal");
    expect_refusal(changed(three_operators().draw(1), noise), "no signal");
  }
  expect_refusal(Synthetic{.energies = {0}}.draw(1), "does not fall");
}

TEST(Refusals, DataThatRiseAgainWithoutTheirPeriod) {
  auto data = Synthetic{.times = 32, .period = 32}.draw(1);
  data.time = {};
  expect_refusal(data, "--period");
  EXPECT_TRUE(agrees(ground_state(data, {.t_max = 9, .lanczos = false}), 0.4, 0.05));
  data.time = {.period = 64, .backward = Backward::meson};
  expect_refusal(data, "rises again");
}

TEST(Refusals, DataThatAreNoSumOfExponentials) {
  auto const data =
      changed(Synthetic{.energies = {0.4}, .noise = 1e-3}.draw(1),
              [](Complex value, Place at) { return value * (at.time % 3 == 0 ? 1.1 : 0.9); });
  expect_refusal(data, "no sum of exponentials");
}

TEST(Refusals, AConstantThatNoModelHolds) {
  for (double const constant : {0.003, 0.1}) {
    expect_refusal(
        changed(Synthetic{}.draw(1), [&](Complex value, Place) { return value + constant; }),
        "vacuum term");
  }
}

TEST(Refusals, OptionsOutOfRange) {
  auto const data = Synthetic{}.draw(1);
  expect_refusal(data, "--resamples", {.resamples = 1});
  expect_refusal(data, "--bin-size", {.bin_size = 0});
  expect_refusal(data, "--t-min", {.t_min = 0});
  expect_refusal(data, "--t-max", {.t_min = 5, .t_max = 4});
  expect_refusal(data, "--fit-start", {.fit_start = 0});
  expect_refusal(data, "--states", {.states = 0});
  expect_refusal(data, "--exponentials", {.exponentials = 5});
  expect_refusal(data, "--svd-cut", {.svd_cut = 1});
  expect_refusal(data, "--flag-threshold", {.flag_threshold = 0});
  expect_refusal(data, "--threads", {.threads = 0});
}
}  // namespace
}  // namespace quarkloom::analysis::refusals_tests
