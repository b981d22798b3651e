// One correlator, with each kind of time dependence and each choice that can be overridden.
#include <algorithm>

#include "analysis/expectations.hpp"

namespace quarkloom::analysis::fits_tests {
namespace {
Synthetic const meson{
    .times = 32, .energies = {0.25, 0.9}, .period = 32, .noise = 0.01, .growth = 0};

TEST(Fits, GiveEnergyOverlapAndWeights) {
  auto const results = analyze(Synthetic{.overlaps = {{2.0, 1.6, 1.4}}}.draw(1));
  auto const& level = results.fit.at(0);
  EXPECT_TRUE(agrees(level.energy, 0.4, 0.01));
  EXPECT_TRUE(agrees(level.overlaps.at(0).magnitude, 2, 0.1));
  EXPECT_TRUE(agrees(results.lanczos.at(0).energy, 0.4, 0.02));
  EXPECT_NEAR(level.energy.error, std::hypot(level.statistical_error, level.model_error), 1e-15);
  double total = 0;
  for (auto const& model : level.models) total += model.weight;
  EXPECT_NEAR(total, 1, 1e-12);
  EXPECT_TRUE(std::ranges::is_sorted(level.models, std::greater(), &ModelFit::weight));
  EXPECT_EQ(results.history.smoothed.size(), 100);
}

TEST(Fits, IgnoreSeparationZeroTheScaleAndThePhase) {
  auto const data = Synthetic{}.draw(2);
  auto const expected = ground_state(data);
  for (Complex const factor : {Complex(1e-40), Complex(-1e30), Complex(0, 1)}) {
    auto const found = ground_state(changed(
        data, [&](Complex value, Place at) { return at.time == 0 ? -7.0 : factor * value; }));
    EXPECT_NEAR(found.value, expected.value, 0.01 * expected.error);
  }
}

TEST(Fits, EffectiveMassesOfOneStateAreFlat) {
  for (int const mirror : {0, 1, -1}) {
    auto data = Synthetic{.times = 16, .energies = {0.2}, .noise = 1e-9}.draw(1);
    if (mirror != 0) data.time = {.period = 16, .backward = Backward::meson};
    data = changed(data, [&](Complex value, Place at) {
      return value + mirror * std::exp(-0.2 * (16 - at.time));
    });
    auto const results = analyze(data, quick);
    EXPECT_GE(results.correlators[0].effective_mass.size(), 6);
    for (auto const& point : results.correlators[0].effective_mass)
      EXPECT_NEAR(point.value, 0.2, 1e-7) << mirror;
    EXPECT_TRUE(agrees(results.fit[0].energy, 0.2, 1e-8));
  }
}

TEST(Fits, AMesonsBackwardPartMayHaveNegativeSeparations) {
  auto data = meson.draw(1);
  auto const expected = ground_state(data);
  EXPECT_TRUE(agrees(expected, 0.25, 0.001));
  for (auto& time : data.separations) time = time > 16 ? time - 32 : time;
  EXPECT_EQ(ground_state(data).value, expected.value);
}

TEST(Fits, SeparationsMayBeUnsortedAndHaveGaps) {
  auto data = Synthetic{.times = 12, .energies = {0.8, 1.8}}.draw(1);
  std::ranges::reverse(data.values);
  std::ranges::reverse(data.separations);
  for (auto& time : data.separations) time *= 2;
  auto const results = analyze(data);
  EXPECT_TRUE(agrees(results.fit[0].energy, 0.4, 0.006));
  EXPECT_TRUE(has_note(results, "consecutive"));
}

TEST(Fits, NegativeSeparationsAloneGiveTheBackwardStates) {
  auto data = Synthetic{}.draw(1);
  for (auto& time : data.separations) time = -time;
  auto const results = analyze(data, quick);
  EXPECT_TRUE(agrees(results.fit[0].energy, 0.4, 0.01));
  EXPECT_TRUE(has_note(results, "propagate backward"));
}

TEST(Fits, ABaryonsPartnerIsNotMistakenForIt) {
  auto data = changed(
      Synthetic{.times = 24, .energies = {0.7, 1.4}, .noise = 0.01}.draw(1),
      [](Complex value, Place at) { return value + 0.5 * std::exp(-0.5 * (24 - at.time)); });
  data.time = {.period = 24, .backward = Backward::baryon};
  EXPECT_TRUE(agrees(ground_state(data), 0.7, 0.005));
  // Calling it a meson must not average the two.
  data.time.backward = Backward::meson;
  auto const results = analyze(data, quick);
  EXPECT_TRUE(agrees(results.fit[0].energy, 0.7, 0.005));
  EXPECT_TRUE(has_note(results, "no mirror image"));
}

TEST(Fits, ThermalTermsAreNotLevels) {
  double const light = 0.25;
  for (double const heavy : {0.25, 0.4}) {
    auto pair = meson;
    pair.energies = {light + heavy, 1.3};
    auto data = changed(pair.draw(1), [&](Complex value, Place at) {
      return value + std::exp(-light * at.time - heavy * (32 - at.time)) +
             std::exp(-heavy * at.time - light * (32 - at.time));
    });
    // Control: a fit without the term is far off.
    EXPECT_FALSE(agrees(ground_state(data, {.fit_start = 8, .exponentials = 1}), light + heavy, 1));
    data.time.thermal = light == heavy ? Thermal::constant : Thermal::time_dependent;
    auto const results = analyze(data);
    EXPECT_TRUE(agrees(results.fit[0].energy, light + heavy, 0.006));
    EXPECT_TRUE(results.lanczos.empty());
  }
}

TEST(Fits, TheVacuumTermIsSubtractedInEachResample) {
  auto data = Synthetic{}.draw(1);
  auto const expected = ground_state(data);
  Gaussian gaussian(5);
  for (int k = 0; k < 100; ++k)
    data.sink_one_points.push_back(Complex(3, 4) * (1 + 1e-4 * gaussian()));
  data.source_one_points = data.sink_one_points;
  // The term's own noise is above the signal at late times, and must cancel.
  data = changed(data, [&](Complex value, Place at) {
    return value + std::norm(data.sink_one_points[at.config]);
  });
  auto const results = analyze(data);
  EXPECT_TRUE(results.statistics.vacuum_subtracted);
  EXPECT_TRUE(agrees(results.fit[0].energy, 0.4, 1.3 * expected.error));
  EXPECT_TRUE(agrees(results.lanczos.at(0).energy, 0.4, 0.02));
  expect_refusal(data, "no sum of exponentials", {.subtract_vacuum = false});
}

TEST(Fits, OneExponentialIsNotTrustedAtTheFirstSeparationUnlessChosen) {
  auto const data = Synthetic{.energies = {0.4}}.draw(1);
  auto const first_start = [&](Options const& options) {
    return std::ranges::min(analyze(data, options).fit[0].models, {}, &ModelFit::t_min).t_min;
  };
  EXPECT_EQ(first_start({.exponentials = 1, .lanczos = false}), 2);
  EXPECT_EQ(first_start({.fit_start = 1, .exponentials = 1, .lanczos = false}), 1);
  EXPECT_EQ(first_start({.t_max = 3, .exponentials = 1, .lanczos = false}), 1);
}

TEST(Fits, ABriefSignalGivesNoConfidentEnergy) {
  Synthetic const truth{.times = 12,
                        .energies = {0.9, 1.6, 2.4},
                        .overlaps = {{1.0, 1.0, 1.2}},
                        .noise = 0.05,
                        .growth = 1.05,
                        .time_correlation = 0.6};
  for (int seed = 1; seed <= 10; ++seed) {
    auto const results = analyze(truth.draw(seed), quick);
    // One exponential through the first three separations is about ten errors too high.
    EXPECT_LT(results.fit[0].energy.value, 0.9 + 4 * results.fit[0].energy.error) << seed;
    EXPECT_TRUE(has_note(results, "too few to rule out higher states")) << seed;
  }
  EXPECT_FALSE(has_note(analyze(Synthetic{}.draw(1), quick), "too few"));
}

TEST(Fits, OscillatingStatesAreFoundAndAreNotTheLevel) {
  // The second amplitude makes the correlator change its sign, and the last state is the lowest.
  for (auto const& [amplitude, energy] : {std::pair{0.05, 0.6}, {-1.5, 0.6}, {0.3, 0.2}}) {
    auto const results =
        analyze(changed(meson.draw(1),
                        [&](Complex value, Place at) {
                          double const own =
                              std::exp(-energy * at.time) + std::exp(-energy * (32 - at.time));
                          return value + (at.time % 2 == 0 ? -amplitude : amplitude) * own;
                        }),
                quick);
    EXPECT_TRUE(agrees(results.fit[0].energy, 0.25, 0.001)) << amplitude;
    EXPECT_TRUE(has_note(results, "oscillating")) << amplitude;
  }
  EXPECT_FALSE(has_note(analyze(meson.draw(1), quick), "oscillating"));
}

TEST(Fits, PriorsAllowForStatesThatHideInTheNoise) {
  Synthetic const truth{.configs = 300,
                        .energies = {0.4, 0.55, 0.7, 0.95, 1.5},
                        .overlaps = {{1.0, 0.3, 0.3, 0.8, 1.0}},
                        .growth = 0.25};
  double constrained = 0;
  double free = 0;
  for (int seed = 1; seed <= 30; ++seed) {
    auto const models = analyze(truth.draw(seed), quick).fit[0].models;
    auto const pull = [](ModelFit const& fit) {
      return (fit.energy.value - 0.4) / fit.energy.error / 30;
    };
    constrained += pull(models.at(0));
    free += pull(models.at(models[0].is_constrained ? 1 : 0));
  }
  EXPECT_GT(free, 1);
  EXPECT_LT(std::abs(constrained), free / 2);
}

TEST(Fits, ADisagreementWithLanczosIsNoted) {
  auto const data = Synthetic{}.draw(1);
  EXPECT_FALSE(has_note(analyze(data), "disagree"));
  EXPECT_TRUE(has_note(analyze(data, {.fit_start = 1, .exponentials = 1}), "disagree"));
}

TEST(Fits, AChosenWindowIsReportedEvenIfPoor) {
  auto const results = analyze(Synthetic{}.draw(1),
                               {.t_max = 12, .fit_start = 2, .exponentials = 1, .lanczos = false});
  ASSERT_EQ(results.fit[0].models.size(), 1);
  auto const& model = results.fit[0].models[0];
  EXPECT_EQ(std::tuple(model.t_min, model.t_max, model.exponentials, model.dof),
            std::tuple(2, 12, 1, 9));
  EXPECT_TRUE(has_note(results, "is poor"));
}

TEST(Fits, AnSvdCutOnlyAddsToTheError) {
  auto const data = Synthetic{.time_correlation = 0.99}.draw(1);
  Options options{
      .resampling = Resampling::jackknife, .fit_start = 10, .exponentials = 1, .lanczos = false};
  auto const plain = ground_state(data, options);
  options.svd_cut = 0.1;
  EXPECT_GT(ground_state(data, options).error, 1.5 * plain.error);
}

TEST(Fits, NoiseInTheNormalisationAloneLeavesASingularCovariance) {
  Gaussian gaussian(1);
  std::vector<double> factors(100);
  for (auto& factor : factors) factor = 1 + 0.1 * gaussian();
  auto const data = changed(Synthetic{.noise = 0}.draw(1),
                            [&](Complex value, Place at) { return factors[at.config] * value; });
  EXPECT_TRUE(agrees(ground_state(data), 0.4, 1e-5));
}
}  // namespace
}  // namespace quarkloom::analysis::fits_tests
