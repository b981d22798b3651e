// Both kinds of resampling against the textbook error of a mean.
#include "analysis/resampling.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace quarkloom::analysis::resampling_tests {
namespace {
Rows ramp(int count) {
  Rows rows;
  for (int k = 0; k < count; ++k) rows.push_back({1.0 * k});
  return rows;
}

std::vector<double> resampled(Resampler const& resampler, Rows const& rows) {
  std::vector<double> values;
  for (auto const& row : resampler.means(rows)) values.push_back(row[0]);
  return values;
}

TEST(Resampling, ErrorsOfAMeanAreTheTextbookOne) {
  double const expected = std::sqrt(21.0 / 12);  // the variance of 0 to n-1 is n (n+1) / 12
  Resampler const jackknife(20, 1, {.resampling = Resampling::jackknife});
  EXPECT_NEAR(jackknife.error(resampled(jackknife, ramp(20))), expected, 1e-12);
  Resampler const bootstrap(20, 1, {.resamples = 20000});
  // Four standard deviations of the estimate, and less than the factor sqrt(20/19).
  EXPECT_NEAR(bootstrap.error(resampled(bootstrap, ramp(20))), expected, 0.02 * expected);
}

TEST(Resampling, BinsDropNoConfiguration) {
  Resampler const resampler(23, 5, {});
  EXPECT_EQ(resampler.bins(), 4);
  EXPECT_NEAR(resampled(resampler, ramp(23))[0], 11, 1e-12);
  EXPECT_NEAR(binned(ramp(23), 5).back()[0], 19.5, 1e-12);
}

TEST(Resampling, TheSeedFixesTheResamples) {
  EXPECT_EQ(resampled({20, 1, {.seed = 3}}, ramp(20)), resampled({20, 1, {.seed = 3}}, ramp(20)));
  EXPECT_NE(resampled({20, 1, {.seed = 3}}, ramp(20)), resampled({20, 1, {.seed = 4}}, ramp(20)));
}

TEST(Resampling, ManyFailedResamplesGiveNoError) {
  Resampler const resampler(20, 1, {.resamples = 100});
  auto values = resampled(resampler, ramp(20));
  std::fill_n(values.begin() + 1, 10, NAN);
  EXPECT_TRUE(std::isfinite(resampler.error(values)));
  values.back() = NAN;
  EXPECT_FALSE(std::isfinite(resampler.error(values)));
}
}  // namespace
}  // namespace quarkloom::analysis::resampling_tests
