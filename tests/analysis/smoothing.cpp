// The smoothed history against the equations that define it.
#include "analysis/smoothing.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace quarkloom::analysis::smoothing_tests {
namespace {
using Numbers = std::vector<double>;

Numbers noise(std::size_t count) {
  std::mt19937 engine(count);
  std::normal_distribution<double> normal;
  Numbers values(count);
  for (double& value : values) value = normal(engine);
  return values;
}

TEST(Smoothing, MinimisesThePenalisedDistanceAtAnyLength) {
  double const width = 7;
  for (std::size_t const n : {1, 2, 3, 129, 130, 1000, 70001}) {
    auto const history = noise(n);
    auto const curve = smooth(history, width);
    ASSERT_EQ(curve.size(), n);
    for (std::size_t k = 0; k < n; ++k) {
      double const pull =
          (k > 0 ? curve[k - 1] - curve[k] : 0) + (k + 1 < n ? curve[k + 1] - curve[k] : 0);
      ASSERT_NEAR(curve[k] - history[k], width * width * pull, 1e-11) << k << " of " << n;
    }
  }
}

TEST(Smoothing, RunsFromTheHistoryItselfToItsMean) {
  auto const history = noise(300);
  EXPECT_EQ(smooth(history, 0), history);
  double const mean = std::reduce(history.begin(), history.end()) / 300;
  EXPECT_THAT(smooth(history, 1e200), testing::Each(testing::DoubleNear(mean, 1e-10)));
}

TEST(Smoothing, ShowsThermalisationUnderNoiseByDefault) {
  auto history = noise(2000);
  auto const drift = [](double k) { return 3 * std::exp(-k / 200); };
  for (std::size_t k = 0; k < history.size(); ++k) history[k] += drift(k);
  auto const curve = smooth(history);
  double squares = 0;
  for (std::size_t k = 0; k < curve.size(); ++k) squares += std::pow(curve[k] - drift(k), 2);
  EXPECT_LT(std::sqrt(squares / 2000), 0.16);  // of a noise of 1; a flat curve would miss by 0.6
}

TEST(Smoothing, TakesNoSamplesButRefusesNonsense) {
  EXPECT_THAT(smooth({}), testing::IsEmpty());
  EXPECT_THROW((void)smooth(noise(5), -1), std::invalid_argument);
  EXPECT_THROW((void)smooth(Numbers{1, std::numeric_limits<double>::infinity(), 2}),
               std::invalid_argument);
}
}  // namespace
}  // namespace quarkloom::analysis::smoothing_tests
