// Two hadrons beside their single ones: shifts, thermal terms, kinematics and samples.
#include <numbers>

#include "analysis/expectations.hpp"
#include "analysis/scattering/samples.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis::scattering_tests {
namespace {
constexpr int extent = 24;
constexpr double unit = 2 * std::numbers::pi / extent;
constexpr double mass = 0.3;
constexpr double shift = 0.004;

Hadron pion(int p) { return {"pi", {0, 0, p}, "pip"}; }
double energy_of(int p) { return std::hypot(mass, p * unit); }

/// Pions of the momenta 0 to 2, and a pair of the first two, which shares their noise and
/// excitations.
struct Pions {
  std::vector<Data> alone;
  Data pair;
  std::vector<Single> singles;

  explicit Pions(std::uint64_t seed, int period = 0, double pair_noise = 0.003) {
    Synthetic const noise{.configs = 200,
                          .times = period > 0 ? period / 2 + 1 : 18,
                          .energies = {0},
                          .overlaps = {{1.0}}};
    std::vector<Data> factors;
    auto const forward = [](int p, int time) {
      return std::exp(-energy_of(p) * time) * (1 + 0.5 * std::exp(-0.5 * time));
    };
    auto const backward = [&](int p, int time) {
      return period > 0 ? forward(p, period - time) : 0;
    };
    auto const label = [&](Data& data, std::string name, Product product) {
      data.name = std::move(name);
      data.momentum = product.back().momentum;
      if (period > 0)
        data.time = {period,
                     Backward::meson,
                     {1},
                     {1},
                     product.size() > 1 ? Thermal::time_dependent : Thermal::none,
                     static_cast<int>(product.size())};
      data.products = {std::move(product)};
    };
    for (int p = 0; p < 3; ++p) {
      auto const& own = factors.emplace_back(noise.draw(4 * seed + p));
      label(alone.emplace_back(changed(own,
                                       [&](Complex value, Place at) {
                                         return value *
                                                (forward(p, at.time) + backward(p, at.time));
                                       })),
            "pi" + std::to_string(p), {pion(p)});
      singles.push_back(*analyze(alone.back(), quick).single);
    }
    auto own = noise;
    own.noise = pair_noise;
    pair = changed(own.draw(4 * seed + 3), [&](Complex value, Place at) {
      int const t = at.time;
      auto const k = factors[0].index(at.config, 0, 0, t);
      return value * factors[0].values[k] * factors[1].values[k] *
             (forward(0, t) * forward(1, t) * std::exp(-shift * t) +
              backward(0, t) * backward(1, t) * std::exp(-shift * (period - t)) +
              forward(0, t) * backward(1, t) + backward(0, t) * forward(1, t));
    });
    label(pair, "pair", {pion(0), pion(1)});
  }
};

TEST(Shifts, ComeFromTheRatioWithAFractionOfTheEnergysError) {
  Pions const pions(1);
  auto const results = analyze(pions.pair, quick, pions.singles);
  auto const& level = results.fit.at(0);
  auto const& interaction = level.interaction.value();
  EXPECT_TRUE(interaction.ratio);
  EXPECT_TRUE(agrees(interaction.shift, shift, level.energy.error / 3));
  EXPECT_TRUE(agrees(interaction.free.energy, mass + energy_of(1), 0.005));
  EXPECT_NEAR(level.energy.value, interaction.free.energy.value + interaction.shift.value, 1e-14);
  EXPECT_THAT(interaction.free.singles, testing::ElementsAre("pi0", "pi1"));
  EXPECT_TRUE(agrees(results.thresholds.at(0).energy, 2 * mass, 0.005));
  EXPECT_FALSE(results.single);
}

TEST(Shifts, HaveHonestErrors) {
  int covered = 0;
  for (int seed = 1; seed <= 60; ++seed) {
    Pions const pions(seed, 0, 0.03);
    auto const [value, error] = analyze(pions.pair, quick, pions.singles).fit[0].interaction->shift;
    covered += std::abs(value - shift) < error ? 1 : 0;
    EXPECT_LT(std::abs(value - shift), 4 * error) << seed;
  }
  EXPECT_GE(covered, 34);
  EXPECT_LE(covered, 54);
}

TEST(Shifts, AFalsePlateauIsContradictedByTheDirectFit) {
  Pions pions(1);
  auto& series = pions.singles[0].series;
  auto rows = series->rows();
  for (auto& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) row[k] *= std::exp(-0.03 * series->times()[k]);
  }
  series = std::make_shared<Series const>(series->name(), series->shape(), series->times(), rows);
  auto const results = analyze(pions.pair, quick, pions.singles);
  auto const& interaction = *results.fit[0].interaction;
  EXPECT_FALSE(interaction.ratio);
  EXPECT_NEAR(interaction.shift.value, shift, 0.01);
  EXPECT_NEAR(interaction.shift.error, 0.03, 0.01);
  EXPECT_TRUE(has_note(results, "plateau may be false"));
}

/// Two pairs that are 0.1 apart. Nothing joins them but noise, which is `mixing` at the
/// separation 6.
Data two_pairs(Pions const& pions, std::uint64_t seed, double noise, double mixing) {
  Synthetic const own{.configs = 200,
                      .times = 18,
                      .energies = {0},
                      .overlaps = {{1.0}, {1.0}},
                      .noise = noise,
                      .growth = 0};
  auto data = changed(own.draw(seed), [&](Complex value, Place at) {
    auto const single = [&](std::size_t p) {
      return pions.alone[p].values[pions.alone[p].index(at.config, 0, 0, at.time)];
    };
    if (at.sink != at.source) value = (value - 1.0) * (at.time == 6 ? mixing / noise : 1);
    return value * std::exp(-shift * at.time) * single(2) *
           std::sqrt(single(at.sink) * single(at.source));
  });
  data.products = {{pion(0), pion(2)}, {pion(1), pion(2)}};
  return data;
}

Options const fixed_times{
    .resamples = 100, .reference_time = 3, .diagonalization_time = 6, .lanczos = false};

TEST(Shifts, AllowForCloseStatesThatNoiseMixes) {
  for (int seed = 1; seed <= 12; ++seed) {
    Pions const pions(seed);
    auto const level =
        analyze(two_pairs(pions, 100 + seed, 0.003, 1), fixed_times, pions.singles).fit.at(0);
    EXPECT_TRUE(agrees(level.interaction->shift, shift, 0.02)) << seed;
  }
  Pions const pions(1);
  auto const clear = analyze(two_pairs(pions, 100, 0.003, 0.003), fixed_times, pions.singles);
  EXPECT_TRUE(agrees(clear.fit.at(0).interaction->shift, shift, 0.001));
}

TEST(Shifts, AnExcitedLevelHasTheTowerThatItsSinglesShow) {
  Pions const pions(1);
  auto const data = two_pairs(pions, 100, 0.3, 0.3);
  auto const is_constrained = [&](std::span<Single const> singles) {
    return analyze(data, fixed_times, singles).fit.at(1).models.front().is_constrained;
  };
  EXPECT_FALSE(is_constrained({}));
  auto singles = pions.singles;
  // Without a ratio, which has priors of its own.
  for (auto& single : singles)
    single.series = std::make_shared<Series const>(
        Series::element({}, Synthetic{.configs = 200, .times = 18, .noise = 100}.draw(1), 0, 0));
  EXPECT_TRUE(is_constrained(singles));
}

TEST(Shifts, NeedEverySingleHadronButNotItsDirection) {
  Pions pions(1);
  pions.singles[1].hadron.momentum = {0, 0, 3};
  auto const results = analyze(pions.pair, quick, pions.singles);
  EXPECT_FALSE(results.fit[0].interaction);
  EXPECT_TRUE(has_note(results, "no fit gives that of pip at p^2 = 1"));
  pions.pair.products[0][1].momentum = {1, 2, 2};
  EXPECT_TRUE(analyze(pions.pair, quick, pions.singles).fit[0].interaction);
}

TEST(Shifts, DoubtsAboutASingleHadronAreNoted) {
  Pions pions(1);
  EXPECT_FALSE(has_note(analyze(pions.pair, quick, pions.singles), "Free levels"));
  pions.singles[0].level.is_upper_bound = true;
  pions.singles[2].hadron = pion(1);
  auto const results = analyze(pions.pair, quick, pions.singles);
  EXPECT_TRUE(has_note(results, "rest on pi0, which is only an upper bound"));
  EXPECT_TRUE(has_note(results, "for the same hadron"));
}

TEST(Shifts, SingleHadronsFixTheThermalTerms) {
  double with = 0;
  double without = 0;
  for (int seed = 1; seed <= 6; ++seed) {
    Pions const pions(seed, 24);
    auto const level = analyze(pions.pair, quick, pions.singles).fit[0];
    EXPECT_TRUE(agrees(level.interaction->shift, shift, 0.002)) << seed;
    with += level.energy.error;
    without += ground_state(pions.pair).error;
  }
  EXPECT_LT(with, without);
}

TEST(Kinematics, GiveTheSpeedOfLightAndTheMassInEveryFrame) {
  Pions const pions(1);
  auto const fixed = kinematics_of(pions.singles, {.extent = extent});
  EXPECT_TRUE(agrees(fixed.dispersions.at(0).mass, mass, 0.003));
  EXPECT_TRUE(agrees(*fixed.dispersions[0].speed_of_light, 1, 0.01));
  EXPECT_TRUE(fixed.notes.empty());
  // The same energies on a lattice with a third of the sites, each three times as long.
  auto const measured = kinematics_of(pions.singles, {.extent = extent / 3});
  EXPECT_TRUE(agrees(*measured.dispersions[0].anisotropy, 3, 0.03));
  EXPECT_THAT(measured.notes.at(0), testing::HasSubstr("as for an anisotropy of"));
  EXPECT_THAT(kinematics_of(pions.singles, {extent, 1.3}).notes,
              testing::ElementsAre(testing::HasSubstr("Check --extent")));
  for (auto const& kinematics :
       {fixed, measured, kinematics_of(pions.singles, {.extent = 18}),
        kinematics_of(pions.singles, {}), kinematics_of({}, {extent / 3, 3})}) {
    auto results = analyze(pions.alone[2], quick);
    add_centre_of_mass(kinematics, results);
    EXPECT_TRUE(agrees(results.fit[0].centre_of_mass.value(), mass, 0.015));
  }
  auto results = analyze(pions.alone[2], quick);
  add_centre_of_mass(kinematics_of({}, {}), results);
  add_centre_of_mass(kinematics_of({}, {.extent = 4}), results);
  EXPECT_FALSE(results.fit[0].centre_of_mass);
  EXPECT_TRUE(has_note(results, "below its momentum"));
  EXPECT_NEAR(Scales{.spacing = 0.1}.in_mev({0.07, 0}).value, 138.13, 0.01);
}

TEST(Kinematics, ScalesMustBePositiveAndWhole) {
  for (auto const& scales :
       {Scales{.extent = 0}, Scales{.spacing = -1}, Scales{8, NAN}, Scales{.anisotropy = 2}})
    EXPECT_THROW(scales.check(), InputError);
}

TEST(Samples, OfADirectFitDoNotTakeOnTheNoiseOfItsSingles) {
  Pions pions(1);
  pions.singles[0].chain.widening = 30;
  auto results = analyze(pions.pair, quick, pions.singles);
  results.fit[0].interaction->ratio.reset();
  Kinematics const none;
  auto const energies = Sampler(200, 1, {}, pions.singles, none).of(results).energies;
  EXPECT_NEAR(Resampler(200, 1, {}).error(column(energies, 0)) / results.fit[0].energy.error, 1,
              0.15);
}

TEST(Samples, ScatterByTheErrorsAndAddUpInEachRow) {
  Pions const pions(1);
  auto const kinematics = kinematics_of(pions.singles, {});
  auto results = analyze(pions.pair, quick, pions.singles);
  add_centre_of_mass(kinematics, results);
  auto const& level = results.fit[0];
  for (auto const resampling : {Resampling::bootstrap, Resampling::jackknife}) {
    Options const options{.resampling = resampling};
    Sampler const sampler(200, 1, options, pions.singles, kinematics);
    auto const pair = sampler.of(results);
    for (auto const& [rows, estimate] : {std::pair{pair.energies, level.energy},
                                         {pair.shifts, level.interaction->shift},
                                         {pair.centre_of_mass, *level.centre_of_mass}}) {
      EXPECT_NEAR(rows[0][0], estimate.value, 1e-14);
      EXPECT_NEAR(Resampler(200, 1, options).error(column(rows, 0)) / estimate.error, 1, 0.15);
    }
    auto const first = sampler.of(analyze(pions.alone[0], quick));
    auto const second = sampler.of(analyze(pions.alone[1], quick));
    for (std::size_t row = 0; row < pair.energies.size(); ++row)
      ASSERT_NEAR(pair.energies[row][0] - pair.shifts[row][0],
                  first.energies[row][0] + second.energies[row][0], 1e-14);
    EXPECT_TRUE(std::isnan(first.shifts[1][0]));
  }
}
}  // namespace
}  // namespace quarkloom::analysis::scattering_tests
