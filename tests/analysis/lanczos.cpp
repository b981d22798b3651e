// The Lanczos method on exact spectra, and its errors against the scatter of synthetic ensembles.
#include "analysis/lanczos.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "analysis/resampling.hpp"
#include "analysis/ritz.hpp"

namespace quarkloom::analysis::lanczos_tests {
namespace {
using testing::IsEmpty;
using Numbers = std::vector<double>;

struct State {
  double energy, amplitude;
};
std::vector<State> const three_states{{0.3, 0.5}, {0.8, 1.5}, {1.6, 2}};

/// From separation 1 on.
Numbers exact(std::vector<State> const& states, int count, int period = 0, int mirror = 0) {
  Numbers values(count);
  for (int t = 1; t <= count; ++t) {
    for (auto const& [energy, amplitude] : states) {
      values[t - 1] += amplitude * std::exp(-energy * t);
      if (mirror != 0) values[t - 1] += mirror * amplitude * std::exp(-energy * (period - t));
    }
  }
  return values;
}

/// Neighbouring separations are correlated, and the relative noise grows.
Rows noisy(Numbers const& truth, int bins, double noise, unsigned seed) {
  std::mt19937 engine(seed);
  std::normal_distribution<double> normal;
  Rows rows(bins, truth);
  for (auto& row : rows) {
    double deviation = normal(engine);
    for (std::size_t t = 0; t < row.size(); ++t) {
      deviation = 0.6 * deviation + 0.8 * normal(engine);
      row[t] *= 1 + noise * std::exp(0.05 * t) * deviation;
    }
  }
  return rows;
}

LanczosOptions const quick{.outer_samples = 30, .inner_samples = 7};

LanczosResult lanczos_of(Rows const& rows, LanczosOptions const& options = quick) {
  auto const mean = [&](std::span<std::size_t const> bins) {
    std::size_t const count = rows.front().size();
    Numbers result(count);
    double* const sums = result.data();
    for (std::size_t const bin : bins) {
      double const* const row = rows[bin].data();
      for (std::size_t t = 0; t < count; ++t) sums[t] += row[t];
    }
    for (double& sum : result) sum /= bins.size();
    return result;
  };
  return lanczos(mean, rows.size(), options);
}

TEST(Ritz, TheRecurrenceStopsWhenNoStateIsLeft) {
  auto const matrix = lanczos_matrix(exact(three_states, 21));
  ASSERT_EQ(matrix.order(), 3);
  EXPECT_THAT(real_ritz_values(matrix, 3),
              testing::Pointwise(testing::DoubleNear(1e-11),
                                 Numbers{std::exp(-0.3), std::exp(-0.8), std::exp(-1.6)}));
}

TEST(Ritz, WeightsRebuildACorrelatorWhoseMatrixIsNotSymmetric) {
  auto const values = exact({{0.2, 1}, {0.6, -0.2}, {1.1, 2}, {2, 1}}, 9);
  auto const matrix = lanczos_matrix(values);
  ASSERT_THAT(std::span(matrix.products).first(3), testing::Contains(testing::Lt(0)));
  std::vector<RitzPair> pairs;
  for (double const value : real_ritz_values(matrix, 4)) pairs.push_back({&matrix, value});
  ASSERT_EQ(pairs.size(), 4);
  complete_from_vectors(pairs, 4, 1);
  EXPECT_LT(pairs[1].weight, 0);
  for (int t = 0; t < 8; ++t) {
    double sum = 0;
    for (auto const& pair : pairs) sum += pair.weight * std::pow(pair.value, t);
    EXPECT_NEAR(values[0] * sum, values[t], 1e-11);
  }
}

TEST(Ritz, TheResidualBoundsTheDistanceToATrueEigenvalue) {
  auto const matrix = lanczos_matrix(exact(three_states, 7));
  std::vector<RitzPair> pairs{{&matrix, matrix.diagonal[0]}};
  complete_from_vectors(pairs, 1, 1);
  EXPECT_NEAR(pairs[0].residual_bound, std::sqrt(matrix.products[0]), 1e-14);
  pairs = {{&matrix, real_ritz_values(matrix, 2).front()}};
  complete_from_vectors(pairs, 2, 1);
  double const distance = std::abs(pairs[0].value - std::exp(-0.3));
  EXPECT_GT(pairs[0].residual_bound, distance);
  EXPECT_LT(pairs[0].residual_bound, 10 * distance);
}

TEST(Ritz, AFaintValueIsNearlyOneOfTheSubmatrix) {
  auto const matrix = lanczos_matrix(exact({{0.1, 1e-5}, {0.5, 1}, {1.5, 1}}, 7));
  LanczosMatrix const submatrix{{matrix.diagonal[1], matrix.diagonal[2]}, {matrix.products[1], 0}};
  auto const values = real_ritz_values(matrix, 3);
  double const distance = values[0] - real_ritz_values(submatrix, 2)[0];
  EXPECT_LT(distance, 1e-5);
  EXPECT_NEAR(distance_to_submatrix(matrix, 3, values[0]), distance, 1e-3 * distance);
  EXPECT_GT(distance_to_submatrix(matrix, 3, values[1]), 0.1);
}

TEST(Lanczos, FindsAnExactSpectrum) {
  auto const result = lanczos_of(Rows(8, exact(three_states, 20)));
  ASSERT_EQ(result.states.size(), 3);
  for (std::size_t k = 0; k < 3; ++k) {
    EXPECT_NEAR(result.states[k].energy, three_states[k].energy, 1e-9);
    EXPECT_NEAR(result.states[k].amplitude, three_states[k].amplitude, 1e-8);
    EXPECT_LT(result.states[k].residual_bound, 1e-6);
    EXPECT_EQ(result.states[k].share, 1);
  }
  // Without noise, the lowest energy falls towards the truth.
  ASSERT_EQ(result.by_order.size(), 9);
  EXPECT_GT(result.by_order[0][0].energy, result.by_order[1][0].energy);
  EXPECT_GT(result.by_order[1][0].energy, 0.3001);
}

TEST(Lanczos, UnfoldsAPeriodicCorrelatorAndLeavesOutBackwardModes) {
  for (int const mirror : {1, -1}) {
    // Seven values alone cannot fix four modes.
    Rows const rows(8, exact({{0.2, 1}, {0.7, 1}}, 7, 15, mirror));
    auto options = quick;
    options.period = 15;
    options.mirror = mirror;
    auto const states = lanczos_of(rows, options).states;
    ASSERT_EQ(states.size(), 2);
    EXPECT_NEAR(states[0].energy, 0.2, 1e-8);
    EXPECT_NEAR(states[1].energy, 0.7, 1e-8);
  }
}

TEST(Lanczos, DropsAStateBelowTheNoiseButKeepsAFaintOneAboveIt) {
  auto const lowest_with = [](double noise) {
    // Each bin is scaled as a whole, so that every sample has the exact spectrum.
    Rows rows(20, exact({{0.2, 1e-5}, {0.6, 1}}, 13));
    for (std::size_t bin = 0; bin < rows.size(); ++bin) {
      for (double& value : rows[bin]) value *= bin % 2 == 0 ? 1 + noise : 1 - noise;
    }
    return lanczos_of(rows).states.at(0).energy;
  };
  EXPECT_NEAR(lowest_with(1e-4), 0.2, 1e-6);
  EXPECT_NEAR(lowest_with(0.1), 0.6, 1e-6);
}

TEST(Lanczos, ErrorsMatchTheScatterOfEnsembles) {
  int const ensembles = 80;
  int covered = 0;
  double squares = 0;
  double errors = 0;
  for (int seed = 0; seed < ensembles; ++seed) {
    auto const found =
        lanczos_of(noisy(exact({{0.3, 1}, {0.9, 1}}, 19), 40, 0.02, seed)).states.at(0);
    covered += std::abs(found.energy - 0.3) < found.energy_error ? 1 : 0;
    squares += std::pow(found.energy - 0.3, 2);
    errors += found.energy_error;
  }
  EXPECT_THAT(covered, testing::AllOf(testing::Ge(48), testing::Le(70)));
  EXPECT_NEAR(errors / ensembles / std::sqrt(squares / ensembles), 1.1, 0.35);
}

TEST(Lanczos, TheErrorShowsWhatHasNotConverged) {
  auto const states = lanczos_of(Rows(8, exact(three_states, 5))).states;
  for (auto const& state : states) EXPECT_GT(state.energy_error, std::abs(state.energy - 0.3));
  auto const close = lanczos_of(Rows(8, exact({{0.5, 1}, {1.2, 0.2}, {2, 0.2}}, 5))).states;
  ASSERT_EQ(close.size(), 1);
  EXPECT_GT(close[0].energy, 0.5001);
  EXPECT_GT(close[0].energy_error, close[0].energy - 0.5);
}

TEST(Lanczos, NoSignalGivesNoState) {
  std::mt19937 engine(3);
  std::normal_distribution<double> normal;
  for (double const offset : {0.0, 5.0}) {
    for (int ensemble = 0; ensemble < 10; ++ensemble) {
      Rows rows(30, Numbers(16));
      for (auto& row : rows) {
        for (double& value : row) value = offset + normal(engine);
      }
      EXPECT_THAT(lanczos_of(rows).states, IsEmpty()) << offset;
    }
  }
  EXPECT_THAT(lanczos_of(Rows(8, Numbers(16))).states, IsEmpty());
  EXPECT_THAT(lanczos_of(Rows(8, exact({{-0.2, 1}}, 16))).states, IsEmpty());
}

TEST(Lanczos, TooFewBinsOrValuesGiveNoState) {
  EXPECT_THAT(lanczos_of(Rows(4, exact(three_states, 20))).states, IsEmpty());
  for (int const count : {0, 1, 4}) {
    EXPECT_THAT(lanczos_of(Rows(8, exact(three_states, count))).states, IsEmpty());
  }
  EXPECT_THROW(lanczos_of(Rows(8, Numbers(9)), {.outer_samples = 1}), std::invalid_argument);
}

TEST(Lanczos, TheSeedDecidesTheResultAndThreadsDoNot) {
  auto const rows = noisy(exact(three_states, 17), 30, 0.02, 1);
  auto const first = lanczos_of(rows).states.at(0);
  auto options = quick;
  options.threads = 3;
  auto const again = lanczos_of(rows, options).states.at(0);
  EXPECT_EQ(again.energy, first.energy);
  EXPECT_EQ(again.amplitude_error, first.amplitude_error);
  options.seed = 2;
  EXPECT_NE(lanczos_of(rows, options).states.at(0).energy, first.energy);
}
}  // namespace
}  // namespace quarkloom::analysis::lanczos_tests
