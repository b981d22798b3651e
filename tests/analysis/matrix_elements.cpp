// Matrix elements of synthetic data with a known answer.
#include "analysis/three_point/matrix_elements.hpp"

#include <gmock/gmock.h>

#include <map>

#include "analysis/ensemble.hpp"
#include "analysis/three_point/blocks.hpp"
#include "support/failures.hpp"

namespace quarkloom::analysis::matrix_elements_tests {
namespace {
using testing::HasSubstr;
using namespace std::complex_literals;

/// A three-point function that shares most of its noise with its two-point function.
struct SyntheticCurrent {
  Synthetic two_point;
  std::vector<std::vector<Complex>> elements;  // [sink state][source state]
  std::vector<int> separations{6, 8, 10, 12};
  bool is_summed = false;
  double mirror = 0;  // of a sum's way round the lattice

  [[nodiscard]] Complex exact(std::size_t a, std::size_t b, int separation, int insertion) const {
    Complex sum;
    for (std::size_t n = 0; n < elements.size(); ++n) {
      for (std::size_t m = 0; m < elements.size(); ++m) {
        sum += two_point.overlaps[a][n] * elements[n][m] * std::conj(two_point.overlaps[b][m]) *
               std::exp(-two_point.energies[n] * (separation - insertion) -
                        two_point.energies[m] * insertion);
      }
    }
    return sum;
  }

  [[nodiscard]] ThreePointData draw(Data const& beside, std::uint64_t seed) const {
    ThreePointData data{"three", beside.configs, beside.sinks, beside.sources, {{"J"}}, is_summed};
    for (int const separation : separations) {
      for (int s = 0; s <= (is_summed ? 0 : separation); ++s) data.times.push_back({separation, s});
    }
    Gaussian gaussian(~seed);
    std::size_t const size = beside.sinks.size();
    for (std::size_t k = 0; k < beside.configs.size() * size * size; ++k) {
      std::size_t const a = k / size % size;
      std::size_t const b = k % size;
      double own = gaussian();
      for (auto const [separation, insertion] : data.times) {
        Complex value = exact(a, b, separation, insertion);
        for (int s = 1; is_summed && s < separation; ++s) value += exact(a, b, separation, s);
        int const back = two_point.period - separation;
        for (int s = 0; mirror != 0 && s < back; ++s) value += mirror * exact(a, b, back, s);
        own = 0.8 * own + 0.6 * gaussian();
        Complex const plain = two_point.exact(a, b, separation);
        Complex const shared =
            size > 1 ? 0 : value * (beside.values[beside.index(k, 0, 0, separation)] / plain - 1.0);
        data.values.push_back(value + shared +
                              own * two_point.noise * std::exp(two_point.growth * separation) *
                                  std::abs(plain));
      }
    }
    return data;
  }

  [[nodiscard]] MatrixElements analysed(std::uint64_t seed, Options options = {}) const {
    options.resamples = 50;
    options.lanczos = false;
    auto const beside = two_point.draw(seed);
    auto const results = analyze(beside, options);
    std::vector<State> states;
    for (auto const& level : results.fit)
      states.push_back({std::to_string(states.size()), level, results.chain,
                        level.vector.empty() ? Vector{1} : level.vector});
    return matrix_elements(draw(beside, seed), states, states, options);
  }
};

/// Under two states of a nucleon and a pion, and two heavy ones.
SyntheticCurrent nucleon(std::uint64_t seed) {
  SyntheticCurrent truth{{.configs = 400,
                          .energies = {0.45, 0.67, 0.75, 0.95, 1.5},
                          .overlaps = {{1.0, 0.22, 0.25, 0.75, 1.0}},
                          .noise = 0.02,
                          .growth = 0.2,
                          .time_correlation = 0.9}};
  Gaussian gaussian(seed + 1000);
  truth.elements.assign(5, std::vector<Complex>(5));
  for (std::size_t n = 0; n < 5; ++n) {
    for (std::size_t m = 0; m <= n; ++m)
      truth.elements[n][m] = truth.elements[m][n] =
          (n == m ? 1.25 : 0) + (n > 0 ? 0.25 * gaussian() : 0);
  }
  return truth;
}

void expect_honest_elements(bool is_summed) {
  constexpr int count = 100;
  int covered = 0;
  for (int seed = 1; seed <= count; ++seed) {
    auto truth = nucleon(seed);
    truth.is_summed = is_summed;
    if (is_summed) truth.separations = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
    auto const [value, error] = truth.analysed(seed).all.at(0).value;
    covered += std::abs(value - 1.25) < error ? 1 : 0;
    EXPECT_LT(std::abs(value - 1.25), 5 * error) << seed;
    EXPECT_LT(error, 0.25) << seed;
  }
  testing::Test::RecordProperty("covered", covered);
  EXPECT_GE(covered, 0.6 * count);
  EXPECT_LE(covered, 0.8 * count);
}

TEST(MatrixElements, OfANucleonHaveHonestErrors) { expect_honest_elements(false); }

TEST(MatrixElements, OfASumOverInsertionsHaveHonestErrors) { expect_honest_elements(true); }

TEST(MatrixElements, OfOneStateAreTheSameByEveryMethod) {
  SyntheticCurrent const truth{{.energies = {0.4}, .overlaps = {{0.7}}, .noise = 0.001}, {{-2.0i}}};
  auto const found = truth.analysed(1).all;
  ASSERT_EQ(found.size(), 1);
  auto element = found[0];
  EXPECT_EQ(name_of(element), "Im <0| J |0>");
  for (auto const estimate :
       {element.value, element.ratio.value_or(Estimate{}), element.summed.value_or(Estimate{})})
    EXPECT_NEAR(estimate.value, -2, 4 * estimate.error + 1e-9);
  EXPECT_NEAR(element.relativistic.value, -2 * 2 * 0.4, 0.01);
  divide(element, found[0]);
  EXPECT_NEAR(element.divided.value_or(Estimate{0, 1}).error, 0, 1e-12);
}

// Each state's phase makes the overlap of its leading operator positive.
TEST(MatrixElements, BetweenLevelsComeFromTheGevp) {
  SyntheticCurrent const truth{{.times = 14,
                                .energies = {0.3, 0.6},
                                .overlaps = {{1.0, 0.4i}, {-0.3i, 1.0}},
                                .noise = 0.002,
                                .growth = 0.05},
                               {{1.0, 0.5}, {-0.25i, 2.0}},
                               {4, 6, 8}};
  std::map<std::string, double> const expected{
      {"Re <0| J |0>", 1}, {"Re <0| J |1>", 0.5}, {"Im <1| J |0>", -0.25}, {"Re <1| J |1>", 2}};
  std::size_t seen = 0;
  for (auto const& element : truth.analysed(1).all) {
    bool const is_known = expected.contains(name_of(element));
    seen += is_known ? 1 : 0;
    EXPECT_NEAR(element.value.value, is_known ? expected.at(name_of(element)) : 0, 0.02)
        << name_of(element);
  }
  EXPECT_EQ(seen, expected.size());
}

TEST(MatrixElements, OfAMesonsSumAllowForItsWayRound) {
  for (double const mirror : {1, -1}) {
    SyntheticCurrent truth{{.times = 17,
                            .energies = {0.25, 0.8},
                            .overlaps = {{1.0, 0.8}},
                            .period = 32,
                            .noise = 0.005},
                           {{1.0, 0.2}, {0.2, 0.9}},
                           {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
                           true,
                           mirror};
    auto const element = truth.analysed(1).all.at(0);
    EXPECT_NEAR(element.value.value, 1, 4 * element.value.error);
    EXPECT_LT(element.value.error, 0.05);
    EXPECT_FALSE(element.summed);
  }
}

TEST(MatrixElements, KeepAPartThatOnlyTheMeanOfItsPointsShows) {
  SyntheticCurrent const truth{{.energies = {0.4}, .overlaps = {{1.0}}, .noise = 0.02},
                               {{0.012 + 1.0i}},
                               {4, 5, 6, 7, 8, 9, 10, 11, 12}};
  EXPECT_EQ(truth.analysed(1).all.size(), 2);
}

TEST(MatrixElements, NameWhatTheyDoNotUseOrTrust) {
  auto truth = nucleon(1);
  truth.two_point.times = 11;
  auto const beside = truth.two_point.draw(1);
  auto const results = analyze(beside, {.lanczos = false});
  std::vector<State> const states{{"N", results.fit[0], results.chain, {1}}};
  auto data = truth.draw(beside, 1);
  data.values[3] *= 1000;
  EXPECT_THAT(matrix_elements(data, states, states, {}).notes,
              testing::ElementsAre(HasSubstr("separation 12"), HasSubstr("kept: 1000 ")));
}

TEST(MatrixElements, TakeBlocksThatDoNotMixApart) {
  auto const data = Synthetic{.energies = {0.3, 0.3, 0.6},
                              .overlaps = {{1.0, 0, 0.3}, {0, 1.0, 0}, {0.2i, 0, 1.0}}}
                        .draw(1);
  using Names = std::vector<std::string>;
  std::vector<std::optional<physics::Momentum>> momenta(3);
  EXPECT_THAT(blocks_of(data, momenta),
              testing::ElementsAre(Names{data.sinks[0], data.sinks[2]}, Names{data.sinks[1]}));
  momenta[2] = {0, 0, 1};
  EXPECT_EQ(blocks_of(data, momenta).size(), 3);
}

TEST(MatrixElements, RefuseWhatGivesNone) {
  auto truth = nucleon(1);
  EXPECT_THAT(support::refusal([&] { return truth.analysed(1, {.fit_start = 7}); }),
              HasSubstr("too few times"));
  truth.separations = {8};
  EXPECT_THAT(truth.analysed(1).notes, testing::Contains(HasSubstr("one separation")));
  auto const beside = truth.two_point.draw(1);
  auto const results = analyze(beside, {.lanczos = false});
  std::vector<State> const states{{"N", results.fit[0], results.chain, {1}, physics::Momentum{}}};
  auto data = truth.draw(beside, 1);
  auto const complaint = [&](Options const& options = {}) {
    return support::refusal([&] { return matrix_elements(data, states, states, options); });
  };
  EXPECT_THAT(complaint({.exponentials = 13}), HasSubstr("at most 12"));
  data.currents[0].momenta = {{0, 0, 1}};
  EXPECT_THAT(complaint(), HasSubstr("no element conserves momentum"));
  data.values.back() = NAN;
  EXPECT_THAT(complaint(), HasSubstr("configuration 1399 has a value that is not finite"));
}
}  // namespace
}  // namespace quarkloom::analysis::matrix_elements_tests
