#include "analysis/labels.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "analysis/matching.hpp"

namespace quarkloom::analysis::labels_tests {
namespace {
using testing::ElementsAre;

/// Noisy copies of some states, each with a random phase, sorted by energy as a solver gives them.
struct Solutions {
  std::size_t states, operators;
  std::vector<Complex> overlaps;
  std::vector<double> energies;
  std::vector<int> truth;

  Solutions(std::vector<double> const& levels, std::size_t components, std::size_t count,
            double energy_noise, double overlap_noise)
      : states(levels.size()), operators(components) {
    std::mt19937 engine(11);
    std::normal_distribution<double> normal;
    auto const random = [&] { return Complex{normal(engine), normal(engine)}; };
    std::vector<Complex> exact(states * operators);
    std::ranges::generate(exact, random);
    for (std::size_t solution = 0; solution < count; ++solution) {
      std::vector<std::pair<double, int>> drawn;
      for (double const level : levels)
        drawn.emplace_back(level + energy_noise * normal(engine), drawn.size());
      std::ranges::sort(drawn);
      for (auto const& [energy, state] : drawn) {
        Complex const phase = std::polar(1.0, std::arg(random()));
        for (std::size_t k = 0; k < operators; ++k)
          overlaps.push_back(phase * (exact[state * operators + k] + overlap_noise * random()));
        energies.push_back(energy);
        truth.push_back(state);
      }
    }
  }

  [[nodiscard]] std::vector<int> labels() const {
    return label_states({states, operators, overlaps, energies});
  }

  [[nodiscard]] double share_right(std::vector<int> const& found) const {
    double right = 0;
    for (std::size_t k = 0; k < truth.size(); ++k) right += found[k] == truth[k] ? 1 : 0;
    return right / static_cast<double>(truth.size());
  }
};

TEST(Labels, TellNearDegenerateStatesApartWhereSortingCannot) {
  Solutions const solutions({0.50, 0.51}, 4, 5000, 0.01, 0.3);
  std::vector<int> sorted(solutions.truth.size());
  for (std::size_t k = 0; k < sorted.size(); ++k) sorted[k] = static_cast<int>(k % 2);
  double const by_overlaps = solutions.share_right(solutions.labels());
  double const by_energy = solutions.share_right(sorted);
  RecordProperty("by_overlaps", std::to_string(by_overlaps));
  RecordProperty("by_energy", std::to_string(by_energy));
  EXPECT_GT(by_overlaps, 0.999);
  // The difference of the energies is positive with a probability of (1 + erf(1/2)) / 2.
  EXPECT_NEAR(by_energy, 0.76, 0.02);
}

TEST(Labels, FollowFortyStatesEvenIfTheFirstSolutionIsWrong) {
  std::vector<double> levels(40);
  std::iota(levels.begin(), levels.end(), 0);
  Solutions solutions(levels, 40, 150, 1, 0.5);
  std::fill_n(solutions.overlaps.begin(), 40 * 40, 1);
  auto const labels = solutions.labels();
  EXPECT_TRUE(std::equal(labels.begin() + 40, labels.end(), solutions.truth.begin() + 40));
}

TEST(Labels, IgnorePhasesAndTheNormalisationOfOperators) {
  Solutions solutions({1, 2, 3}, 3, 200, 1, 0.6);
  auto const expected = solutions.labels();
  ASSERT_LT(solutions.share_right(expected), 1);  // some are close calls
  for (std::size_t k = 0; k < solutions.overlaps.size(); ++k) {
    std::size_t const vector = k / 3;
    solutions.overlaps[k] *= std::polar(std::pow(1e20, k % 3), static_cast<double>(vector));
  }
  EXPECT_EQ(solutions.labels(), expected);
}

TEST(Labels, AreDistinctAndAscendWithMeanEnergyEvenWithoutSignal) {
  Solutions const solutions({1, 1, 1, 1, 1}, 2, 60, 1, 100);
  auto const labels = solutions.labels();
  std::vector<double> sums(5);
  for (std::size_t k = 0; k < labels.size(); ++k) sums.at(labels[k]) += solutions.energies[k];
  EXPECT_TRUE(std::ranges::is_sorted(sums));
  for (auto first = labels.begin(); first != labels.end(); first += 5)
    EXPECT_THAT(std::vector(first, first + 5), testing::UnorderedElementsAre(0, 1, 2, 3, 4));
}

TEST(Labels, FailedSolutionsGoByEnergyAndSpoilNoOthers) {
  double const nan = std::nan("");
  std::vector<Complex> const overlaps{nan, 1, 1, 0, 1, 0, 0, 1, 0, -1, 1, 0, 0, 0, 0, 1};
  std::vector<double> const energies{nan, 9, 2, 1, nan, 2, 4, 3};
  EXPECT_THAT(label_states({2, 2, overlaps, energies}), ElementsAre(1, 0, 1, 0, 0, 1, 1, 0));
  EXPECT_THAT(label_states({2, 2, std::span(overlaps).first(4), std::span(energies).first(2)}),
              ElementsAre(1, 0));
  EXPECT_THAT(label_states({2, 2, {}, {}}), testing::IsEmpty());
}

TEST(Labels, RefuseSizesThatDoNotMatch) {
  std::vector<Complex> const overlaps(6, 1);
  std::vector<double> const energies(3, 1);
  EXPECT_THAT(label_states({1, 2, overlaps, energies}), ElementsAre(0, 0, 0));
  EXPECT_THROW((void)label_states({0, 2, overlaps, energies}), std::invalid_argument);
  EXPECT_THROW((void)label_states({3, 0, {}, energies}), std::invalid_argument);
  EXPECT_THROW((void)label_states({2, 2, overlaps, energies}), std::invalid_argument);
  EXPECT_THROW((void)label_states({3, 3, overlaps, energies}), std::invalid_argument);
}

TEST(Matching, IsTheBestOfAllPermutations) {
  std::mt19937 engine(2);
  for (std::size_t trial = 0; trial < 120; ++trial) {
    std::size_t const size = 1 + trial % 6;
    std::vector<double> scores(size * size);
    for (double& score : scores) score = static_cast<double>(engine() % 20);
    auto const sum = [&](std::vector<int> const& columns) {
      double total = 0;
      for (std::size_t row = 0; row < size; ++row) total += scores[row * size + columns[row]];
      return total;
    };
    auto const found = best_matching(scores, size);
    std::vector<int> columns(size);
    std::iota(columns.begin(), columns.end(), 0);
    ASSERT_TRUE(std::ranges::is_permutation(found, columns));
    do {
      ASSERT_GE(sum(found), sum(columns));
    } while (std::ranges::next_permutation(columns).found);
  }
}
}  // namespace
}  // namespace quarkloom::analysis::labels_tests
