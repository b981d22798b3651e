// Data sets do not say how many hadrons they hold, nor the sign of their backward part.
#include <functional>

#include "analysis/expectations.hpp"

namespace quarkloom::analysis::doubts_tests {
namespace {
constexpr int period = 48;

double meson(double energy, int time, int sign = 1) {
  return std::exp(-energy * time) + sign * std::exp(-energy * (period - time));
}

/// A data set with only --period, whose mean is value(time).
Data data_set(int times, double noise, int seed, std::function<double(int)> const& value) {
  auto data =
      changed(Synthetic{.times = times, .energies = {0}, .noise = noise, .growth = 0}.draw(seed),
              [&](Complex one, Place at) { return one * value(at.time); });
  data.time = {.period = period, .backward = Backward::meson, .may_be_thermal = true};
  return data;
}

Data with_hadrons(Data data, int hadrons) {
  data.time.may_be_thermal = false;
  data.time.hadrons = hadrons;
  if (hadrons > 1) data.time.thermal = Thermal::time_dependent;
  return data;
}

TEST(ThermalDoubt, SeveralMesonsStopUntilTheirNumberIsGiven) {
  for (auto const& masses :
       {std::vector{0.14, 0.3}, {0.14, 0.14}, {0.14, 0.14, 0.14}, {0.09, 0.09, 0.09}}) {
    auto data = data_set(25, 0.02, 1, [&](int time) {
      double product = 1;
      for (double const mass : masses) product *= meson(mass, time);
      return product;
    });
    expect_refusal(data, "--hadrons");
    EXPECT_TRUE(agrees(ground_state(with_hadrons(data, static_cast<int>(masses.size()))),
                       std::reduce(masses.begin(), masses.end()), 0.02));
    data.time = {.may_be_thermal = true};
    expect_refusal(data, "--hadrons", {.resamples = 100, .t_max = 18});
  }
}

TEST(ThermalDoubt, AFaintGroundStateIsReportedOnceItIsVouchedFor) {
  auto const data =
      data_set(25, 0.02, 2, [](int time) { return 0.01 * meson(0.2, time) + meson(0.5, time); });
  expect_refusal(data, "is faint");
  EXPECT_TRUE(agrees(ground_state(with_hadrons(data, 1)), 0.2, 0.01));
}

TEST(ThermalDoubt, ATermTooWeakForAStateOfItsOwnStopsToo) {
  int stopped = 0;
  for (int seed = 1; seed <= 10; ++seed) {
    auto const data =
        data_set(25, 0.2, seed, [](int time) { return std::pow(meson(0.14, time), 2); });
    try {
      auto const energy = ground_state(data);
      EXPECT_LT(0.28 - energy.value, 4 * energy.error) << seed;
    } catch (InputError const& error) {
      stopped += testing::Value(error.what(), testing::HasSubstr("falls too slowly"));
    }
  }
  EXPECT_GT(stopped, 0);
}

TEST(ThermalDoubt, SingleHadronsStopOnlyByRareChance) {
  int stopped = 0;
  for (int seed = 1; seed <= 40; ++seed) {
    auto const data =
        data_set(25, 0.03, seed, [](int time) { return meson(0.2, time) + 10 * meson(0.8, time); });
    try {
      EXPECT_NEAR(ground_state(data).value, 0.2, 0.005) << seed;
    } catch (InputError const&) {
      ++stopped;
    }
  }
  // Late values that are three errors high look like a thermal term.
  EXPECT_LE(stopped, 1);
}

TEST(ThermalDoubt, EachThermalDirectionOfAMatrixIsLeftOut) {
  Synthetic const truth{.times = 25,
                        .energies = {0.1, 0.2, 0.55, 0.75},
                        .overlaps = {{0.005, 0, 1, 0.1},
                                     {0, 0.005, 0.2, 1},
                                     {0.003, 0.004, 0.8, -0.5},
                                     {0, 0, 0.5, 0.6}},
                        .period = period,
                        .noise = 1e-7,
                        .growth = 0};
  auto data = truth.draw(1);
  data.time.may_be_thermal = true;
  expect_refusal(data, "is faint");
  auto const results = analyze(with_hadrons(data, 2), quick);
  EXPECT_EQ(results.fit.at(0).curve, 2);
  EXPECT_TRUE(agrees(results.fit[0].energy, 0.55, 0.001));
  EXPECT_NEAR(results.gevp.value().energies.at(0).value, 0.55, 0.001);
  expect_refusal(with_hadrons(data, 2), "every level", {.states = 2, .lanczos = false});
}

TEST(Signs, TheForwardHalfShowsThemIfItIsPrecise) {
  for (int const sign : {1, -1}) {
    auto const results =
        analyze(data_set(20, 0.005, 1, [&](int time) { return meson(0.1, time, sign); }), quick);
    EXPECT_TRUE(agrees(results.fit[0].energy, 0.1, 0.002));
    EXPECT_EQ(has_note(results, "is odd in time"), sign < 0);
  }
}

TEST(Signs, OneThatIsUnclearStopsOnlyIfItMatters) {
  auto data = data_set(12, 0.05, 1, [](int time) { return meson(0.06, time, -1); });
  expect_refusal(data, "--backward odd");
  data.time.sink_signs = {-1};
  data.time.source_signs = {1};
  EXPECT_TRUE(agrees(ground_state(data), 0.06, 0.01));
  EXPECT_TRUE(
      agrees(ground_state(data_set(12, 0.05, 1, [](int time) { return meson(0.5, time, -1); })),
             0.5, 0.01));
}

TEST(Signs, NeedNoOptionWhereThermalTermsOutweighTheBackwardPart) {
  for (int seed = 2; seed <= 6; ++seed) {
    auto const data =
        data_set(21, 0.02, seed, [](int time) { return std::pow(meson(0.14, time), 3); });
    EXPECT_NEAR(ground_state(with_hadrons(data, 3)).value, 0.42, 0.01) << seed;
  }
}

TEST(Signs, OfAMatrixAreFoundForEachElement) {
  Synthetic truth{.times = 20,
                  .energies = {0.1, 0.6},
                  .overlaps = {{1, 0.5}, {0.7, -1}},
                  .period = period,
                  .signs = {1, -1},
                  .noise = 0.003,
                  .growth = 0};
  auto const results = analyze(truth.draw(1), quick);
  EXPECT_TRUE(has_note(results, "(op0, op1) is odd"));
  EXPECT_TRUE(agrees(results.fit[0].energy, 0.1, 0.005));
}

TEST(NegativeSeparations, AreUsedOrANoteSaysWhyNot) {
  auto data = Synthetic{.times = 32, .energies = {0.4, 0.9}, .period = 32}.draw(1);
  for (auto& time : data.separations) time = time > 16 ? time - 32 : time;
  EXPECT_FALSE(has_note(analyze(data, quick), "Negative"));
  data.time.backward = Backward::baryon;
  EXPECT_TRUE(has_note(analyze(data, quick), "(15) were not used, since they hold other states"));
  data.time = {};
  EXPECT_TRUE(has_note(analyze(data, {.t_max = 8, .lanczos = false}),
                       "(8) were not used, since without a period"));
}
}  // namespace
}  // namespace quarkloom::analysis::doubts_tests
