// Matrices: principal correlators, levels, overlaps, and what happens when the GEVP cannot be used.
#include <array>

#include "analysis/expectations.hpp"

namespace quarkloom::analysis::gevp_tests {
namespace {
void expect_spectrum(Results const& results, Synthetic const& truth, double largest_error) {
  ASSERT_EQ(results.fit.size(), truth.energies.size());
  for (std::size_t n = 0; n < results.fit.size(); ++n) {
    EXPECT_TRUE(agrees(results.fit[n].energy, truth.energies[n], largest_error));
  }
}

TEST(Gevp, AnExactMatrixGivesPureExponentialsOnBothSidesOfTheReferenceTime) {
  auto exact = three_operators();
  exact.noise = 1e-12;
  auto options = quick;
  options.reference_time = 5;
  auto const gevp = analyze(exact.draw(1), options).gevp.value();
  ASSERT_EQ(gevp.principal.size(), 3);
  for (std::size_t n = 0; n < 3; ++n) {
    ASSERT_EQ(gevp.principal[n].correlator.size(), 13);
    // The highest state is 1e-4 of the matrix at the last time, so noise grows to 1e-9 of it.
    for (auto const& point : gevp.principal[n].correlator) {
      EXPECT_NEAR(point.value * std::exp(exact.energies[n] * (point.time - 5)), 1, 1e-8)
          << n << ' ' << point.time;
    }
    EXPECT_NEAR(gevp.energies.at(n).value, exact.energies[n], 1e-8);
  }
}

TEST(Gevp, GivesLevelsAndOverlapsWithTheirPhases) {
  auto const truth = three_operators();
  auto const results = analyze(truth.draw(1), quick);
  expect_spectrum(results, truth, 0.02);
  for (std::size_t n = 0; n < results.fit.size(); ++n) {
    auto const& overlaps = results.fit[n].overlaps;
    ASSERT_EQ(overlaps.size(), 3);
    for (std::size_t a = 0; a < 3; ++a) {
      EXPECT_TRUE(agrees(overlaps[a].magnitude, std::abs(truth.overlaps[a][n]), 0.05));
      auto const relative = std::polar(1.0, overlaps[a].phase.value - overlaps[0].phase.value);
      EXPECT_NEAR(std::arg(relative * truth.overlaps[0][n] / truth.overlaps[a][n]), 0, 0.03);
    }
  }
}

TEST(Gevp, ResultsDependOnNeitherThreadsNorTheOrderOfSources) {
  auto const data = three_operators().draw(1);
  auto swapped = changed(data, [&](Complex, Place at) {
    return data.values[data.index(at.config, at.sink, 2 - at.source, at.time)];
  });
  std::swap(swapped.sources[0], swapped.sources[2]);
  auto options = quick;
  options.threads = 3;
  EXPECT_EQ(analyze(swapped, options).fit.at(2).energy.error,
            analyze(data, quick).fit.at(2).energy.error);
}

TEST(Gevp, OptionsChooseItsTimesAndStates) {
  auto const results =
      analyze(three_operators().draw(1),
              {.reference_time = 2, .diagonalization_time = 3, .states = 2, .lanczos = false});
  EXPECT_EQ(results.gevp.value().reference_time, 2);
  EXPECT_EQ(results.gevp.value().diagonalization_time, 3);
  EXPECT_EQ(results.fit.size(), 2);
  expect_refusal(three_operators().draw(1), "--t0", {.reference_time = 13});
  expect_refusal(three_operators().draw(1), "--td",
                 {.reference_time = 4, .diagonalization_time = 4});
}

TEST(Gevp, NoiseIsPruned) {
  auto truth = three_operators();
  truth.energies.pop_back();
  auto const results = analyze(truth.draw(1), quick);
  expect_spectrum(results, truth, 0.01);
  EXPECT_TRUE(has_note(results, "keeps 2 of its 3"));
}

TEST(Gevp, ARepeatedOperatorIsRefusedUnlessStatesAreGiven) {
  auto const data = three_operators().draw(1);
  auto const repeated = changed(data, [&](Complex, Place at) {
    return data.values[data.index(at.config, at.sink % 2, at.source % 2, at.time)];
  });
  expect_refusal(repeated, "singular");
  EXPECT_TRUE(agrees(ground_state(repeated, {.states = 2, .lanczos = false}), 0.3, 0.002));
  expect_refusal(changed(data, [](Complex value,
                                  Place at) { return at.sink == 1 || at.source == 1 ? 0 : value; }),
                 "singular");
  expect_refusal(changed(data, [](Complex value, Place) { return -value; }), "not positive");
}

TEST(Gevp, OperatorsMayDifferUnderTimeReversal) {
  auto truth = three_operators();
  truth.period = truth.times = 32;
  for (auto const& signs : {std::vector{1, 1, 1}, std::vector{1, -1, 1}}) {
    truth.signs = signs;
    auto data = truth.draw(1);
    auto const inferred = analyze(data, quick);
    expect_spectrum(inferred, truth, 0.03);
    data.time.sink_signs = data.time.source_signs = signs;
    EXPECT_EQ(ground_state(data).value, inferred.fit[0].energy.value);
  }
}

TEST(Gevp, AThermalTermWithADirectionOfItsOwnIsNoLevel) {
  auto truth = three_operators();
  truth.period = truth.times = 32;
  truth.energies = {0.5, 0.8};
  truth.noise = 1e-5;
  for (double const difference : {0.0, 0.1}) {
    auto data = changed(truth.draw(1), [&](Complex value, Place at) {
      return value + (at.sink + at.source == 0
                          ? 2 * std::exp(-0.25 * 32) * std::cosh(difference * (at.time - 16))
                          : 0);
    });
    data.time.thermal = difference == 0 ? Thermal::constant : Thermal::time_dependent;
    expect_spectrum(analyze(data, quick), truth, 0.01);
  }
}

TEST(Gevp, OtherSourcesThanSinksAreFittedByElement) {
  auto data = three_operators().draw(1);
  // Equal names, but the sources are normalised otherwise.
  auto const skewed =
      changed(data, [](Complex value, Place at) { return value * (1.0 + at.source); });
  data.sources = {"a", "b", "c"};
  for (auto const& each : {data, skewed}) {
    auto const results = analyze(each, quick);
    EXPECT_FALSE(results.gevp);
    EXPECT_EQ(results.fitted.size(), 9);
    EXPECT_TRUE(agrees(results.fit[0].energy, 0.3, 0.003));
    EXPECT_TRUE(has_note(results, "fitted alone"));
  }
}

Synthetic faint_ground_state() {
  return {.configs = 30,
          .times = 16,
          .energies = {0.3, 0.6, 0.95, 1.17, 1.58, 2.03},
          .overlaps = {{0.2, -0.2, 0.3, -0.4, 0.4, 0.0},
                       {-0.1, 0.7, 0.3, -0.3, -0.4, 0.7},
                       {0.2, 0.4, 1.1, -0.1, -1.1, -0.3}},
          .growth = 0.07};
}

TEST(Gevp, AFaintGroundStateIsNotReportedTwice) {
  auto const truth = faint_ground_state();
  int withheld = 0;
  for (int seed = 1; seed <= 10; ++seed) {
    auto const results =
        analyze(truth.draw(seed), {.resamples = 50, .reference_time = 2, .lanczos = false});
    withheld += has_note(results, "finds the level below again") ? 1 : 0;
    EXPECT_TRUE(results.fit.size() == 1 || results.fit[1].energy.value > 0.33) << seed;
  }
  EXPECT_GT(withheld, 0);
}

TEST(Gevp, AVagueRepeatDoesNotTakeTheGroundStatesPlace) {
  auto truth = faint_ground_state();
  truth.growth = 0.7;
  for (int seed = 1; seed <= 40; ++seed) {
    auto const results = analyze(truth.draw(seed), {.resamples = 50, .lanczos = false});
    EXPECT_EQ(results.fit[0].curve, 0) << seed;
  }
}

TEST(Gevp, ARepeatIsWithheldEvenIfAHigherLevelHasNoEffectiveMass) {
  auto truth = faint_ground_state();
  // An operator of its own for a state whose sign turns at the time of the vectors.
  truth.energies.push_back(2);
  for (auto& row : truth.overlaps) row.emplace_back(0);
  truth.overlaps.emplace_back(truth.energies.size()).back() = 1;
  int withheld = 0;
  for (int seed = 1; seed <= 10; ++seed) {
    auto const data = changed(truth.draw(seed), [](Complex value, Place at) {
      if (at.sink != 3 && at.source != 3) return value;
      return at.sink != at.source ? 0 : at.time < 4 ? value : -value;
    });
    auto const results = analyze(data, {.resamples = 50, .reference_time = 2, .lanczos = false});
    EXPECT_LT(results.gevp.value().energies.size(), results.gevp.value().principal.size());
    withheld += has_note(results, "finds the level below again") ? 1 : 0;
  }
  EXPECT_GT(withheld, 0);
}

TEST(Gevp, TheLeadingOperatorIgnoresNormalisation) {
  auto const data = three_operators().draw(1);
  for (auto const& factors : {std::vector{1.0, 1.0, 1.0}, {1e-3, 100, 1}, {50, 1, 1e-4}}) {
    auto const results = analyze(
        changed(data, [&](Complex value,
                          Place at) { return value * factors[at.sink] * factors[at.source]; }),
        quick);
    for (std::size_t n = 0; n < 3; ++n) EXPECT_EQ(results.fit.at(n).leading, n);
  }
}

TEST(Gevp, LevelsKeepItsOrderWhateverTheirFitsGive) {
  // The second operator's low state hides under a high one at the time of the vectors.
  Synthetic const truth{.energies = {0.5, 0.4, 1.2},
                        .overlaps = {{1, 0, 0}, {0, 1, 1.5}},
                        .noise = 1e-3,
                        .growth = 0};
  auto const results =
      analyze(truth.draw(1), {.reference_time = 1, .diagonalization_time = 2, .lanczos = false});
  ASSERT_EQ(results.fit.size(), 2);
  EXPECT_TRUE(agrees(results.fit[0].energy, 0.5, 0.001));
  EXPECT_TRUE(agrees(results.fit[1].energy, 0.4, 0.001));
  EXPECT_TRUE(results.fit[0].is_upper_bound);
  EXPECT_TRUE(has_note(results, "Level 0 lies above level 1"));
}

TEST(Gevp, TheLastLevelOfTheBasisIsCalledAnUpperBound) {
  auto const data = three_operators().draw(1);
  auto const results = analyze(data, quick);
  EXPECT_TRUE(has_note(results, "Level 2 is the last"));
  EXPECT_TRUE(results.fit.at(2).is_upper_bound);
  EXPECT_FALSE(results.fit.at(1).is_upper_bound);
  EXPECT_FALSE(has_note(analyze(data, {.states = 2, .lanczos = false}), "is the last"));
}

TEST(Gevp, ALevelWithoutSignalGetsANoteAndNoNumber) {
  auto truth = three_operators();
  truth.energies[2] = 4;
  truth.overlaps[2][2] = 3;
  auto const results = analyze(truth.draw(1), {.reference_time = 1, .lanczos = false});
  EXPECT_EQ(results.fit.size(), 2);
  EXPECT_TRUE(has_note(results, "Level 2 of the GEVP is not reported"));
}

TEST(Gevp, TheChoiceOfTimesJoinsTheErrorUnlessItIsGiven) {
  auto const data = Synthetic{.times = 12,
                              .energies = {0.3, 0.7, 1.2},
                              .overlaps = {{1.0, 0.5, 0.4}, {0.5, -1.0, 0.5}},
                              .growth = 0.2}
                        .draw(1);
  auto const chosen = analyze(data, quick);
  auto options = quick;
  options.reference_time = chosen.gevp->reference_time;
  options.diagonalization_time = chosen.gevp->diagonalization_time;
  auto const given = analyze(data, options).fit.at(1);
  EXPECT_EQ(given.energy.value, chosen.fit.at(1).energy.value);
  EXPECT_GT(chosen.fit[1].model_error, given.model_error);
}

TEST(Gevp, WithoutItADiagonalElementComesBeforeALowerOne) {
  auto const data = changed(three_operators().draw(1), [](Complex value, Place at) {
    return at.sink == 0 && at.source == 1 ? value * std::exp(0.1 * at.time) : value;
  });
  EXPECT_TRUE(agrees(ground_state(data), 0.3, 0.005));
}

TEST(Gevp, OscillatingStatesAreNoLevels) {
  Synthetic const truth{.energies = {0.3, 0.7, 1.1, 1.6},
                        .overlaps = {{1.0, 0.5, 0.3, 0.3},
                                     {0.6, -0.9, 0.4, 0.2},
                                     {0.3, 0.3, -1.0, 0.3},
                                     {0.4, -0.2, 0.5, -0.4}},
                        .noise = 0.003,
                        .growth = 0.05};
  std::array const partner{0.3, 0.2, 0.4, -0.8};
  for (int const parity : {0, 1}) {
    auto const levels = analyze(changed(truth.draw(1),
                                        [&](Complex value, Place at) {
                                          return value + (at.time % 2 == parity ? 1 : -1) *
                                                             partner[at.sink] * partner[at.source] *
                                                             std::exp(-0.5 * at.time);
                                        }),
                                quick)
                            .fit;
    ASSERT_GE(levels.size(), 2) << parity;
    EXPECT_TRUE(agrees(levels[0].energy, 0.3, 0.002)) << parity;
    EXPECT_TRUE(agrees(levels[1].energy, 0.7, 0.02)) << parity;
  }
}
}  // namespace
}  // namespace quarkloom::analysis::gevp_tests
