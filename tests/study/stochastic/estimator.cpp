// Stochastic lines estimate exact distillation without bias, however they are contracted.
#include <fmt/format.h>

#include <array>

#include "study/stochastic/project.hpp"
#include "support/emulated_gpu.hpp"

namespace quarkloom::study::test::stochastic_estimator_tests {
namespace {
using namespace support;
using Space = graph::Savings::Space;
constexpr char const* crossing = "{sources: [0, 3], separations: [-1, 0, 2]}";
constexpr char const* one_pair = "{sources: [0], separations: [1]}";

std::string pool_of(int noises) {
  return fmt::format("solutions: noises.h5, noises: {{first: 0, last: {}}}", noises - 1);
}

void add_to(Correlators& mean, Correlators const& term, double weight) {
  for (auto const& [name, values] : term) {
    mean[name].resize(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) mean[name][k] += weight * values[k];
  }
}

/// In either space, on the GPU's path, and within a small budget.
void expect_everywhere(NoisyProject const& project, Correlators const& expected) {
  EXPECT_GT(largest_magnitude(expected.at("matrix")), 0.01);
  for (auto const space : {Space::dilution, Space::mixed, Space::vectors}) {
    Options options{.savings = {.space = space}};
    auto const [found, report] = project.exact.run(options);
    EXPECT_LT(relative_error(found, expected), rounding);
    EXPECT_EQ(project.exact.plan(options).statistics.multiply_adds,
              report.statistics.multiply_adds);
    EXPECT_LT(
        relative_error(project.exact.run(options, make_emulated_gpu().get()).correlators, expected),
        rounding);
    options.memory = report.statistics.traffic.peak_bytes / 2;
    EXPECT_LT(relative_error(project.exact.run(options).correlators, expected), rounding);
  }
}

void expect_exact_if_full(std::vector<std::string> const& operators, int noises,
                          char const* time = crossing) {
  NoisyProject const project(matrix_deck(operators, time));
  project.write(project.solved({}, noises));
  project.use(pool_of(noises));
  expect_everywhere(project, project.definition());
}

TEST(FullDilution, IsExactForMesons) {
  expect_exact_if_full({"rho(0,0,1)", "rho_D(0,0,1)", "pip(0,0,1) * pi0(0,0,0)"}, 4);
}
TEST(FullDilution, IsExactForLoops) {
  expect_exact_if_full({"meson(ubar, g5, u)(0,0,0)", "meson(ubar, g3*g5, u)(0,0,1)"}, 3);
}
TEST(FullDilution, IsExactForBaryons) {
  expect_exact_if_full({"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"}, 5,
                       "{sources: [3], separations: [2]}");
}
TEST(FullDilution, IsExactFromABackwardSource) {
  NoisyProject const project(
      matrix_deck({"proton(0,0,0)", "proton(0,0,1)"}, "{backward: [1], separations: [2]}"));
  auto const expected = project.exact.run().correlators;
  project.write(project.solved({}, 3));
  project.use(pool_of(3));
  expect_everywhere(project, expected);
}

TEST(FullDilution, IsExactBesideExactLinesAndWithoutHermiticity) {
  NoisyProject const project(matrix_deck({"rho(0,0,0)", "pip(0,0,1) * pi0(0,0,-1)"}, crossing),
                             {.basis = physics::GammaBasis::dirac_pauli});
  project.write(project.solved({}, 4));
  for (auto const& keys :
       {std::string("perambulators: light_1.h5, lines: {sink: {") + pool_of(2) + "}}",
        pool_of(4) + ", g5_hermitian: false",
        pool_of(4) + ", g5_hermitian: false, conjugates: [d]"}) {
    project.use(keys);
    for (auto const space : {Space::cheapest, Space::mixed})
      EXPECT_LT(relative_error(project.exact.run({.savings = {.space = space}}).correlators,
                               project.definition()),
                rounding)
          << keys;
  }
}

/// Vectors are not diluted, so a noise has four patterns of signs beside an overall one.
void expect_unbiased(std::string const& op, int lines) {
  NoisyProject const project(matrix_deck({op}, one_pair));
  auto const dilution = dilution_of("full", "full", "none");
  auto noises = project.solved(dilution, lines).noises;
  Correlators mean;
  unsigned const patterns = 1U << (2U * lines);
  for (unsigned signs = 0; signs < patterns; ++signs) {
    for (auto& [number, noise] : noises) {
      for (unsigned k = 0; k < physics::spins * 3; ++k)
        noise[k] = k % 3 > 0 && (signs >> (2 * number + k % 3 - 1) & 1U) != 0 ? -1 : 1;
    }
    project.write(sample::diluted(project.lines(), dilution, noises));
    auto const one = project.run(pool_of(lines));
    EXPECT_GT(relative_error(one, project.definition()), clearly_different);
    add_to(mean, one, 1.0 / patterns);
  }
  EXPECT_LT(relative_error(mean, project.definition()), rounding);
}

TEST(MeanOverZ2Noises, IsExactForAMeson) { expect_unbiased("rho(0,0,1)", 2); }
TEST(MeanOverZ2Noises, IsExactForABaryon) { expect_unbiased("proton(0,0,0)", 3); }

// Each assignment of two pions belongs to one split of the noises into forward and backward.
TEST(Noises, OfOnePoolGiveTheMeanOverAllAssignments) {
  NoisyProject const project(matrix_deck({"pip(0,0,1) * pip(0,0,-1)"}, crossing), {.vectors = 4});
  project.write(project.solved(dilution_of("interlace 2", "block 2", "interlace 3"), 4));
  Correlators mean;
  for (auto const [a, b, c, d] : {std::array{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2}}) {
    auto const split = [&](int w, int x, int y, int z) {
      return project.run(fmt::format(
          "solutions: noises.h5, noises: [{}, {}], lines: {{backward: {{noises: [{}, {}]}}}}", w, x,
          y, z));
    };
    add_to(mean, split(a, b, c, d), 1.0 / 6);
    add_to(mean, split(c, d, a, b), 1.0 / 6);
  }
  project.use(pool_of(4));
  expect_everywhere(project, mean);
}

/// Of one more time pair, with 192 vectors and six noises.
double work_of(std::vector<std::string> const& operators, int width, graph::Savings savings = {}) {
  NoisyProject project(matrix_deck(operators, one_pair));
  auto const work = [&] {
    project.use(fmt::format("{}, dilution: {{time: full, spin: full, vector: interlace {}}}",
                            pool_of(6), width));
    return project.exact.plan({.stated = {4, 192}, .savings = savings}).statistics.multiply_adds;
  };
  double const first = work();
  project.text = replaced(project.text, "separations: [1]", "separations: [1, 2]");
  return work() - first;
}

TEST(Noises, AreContractedInTheCheapestSpace) {
  auto const pions = back_to_back("pip", "pip");
  EXPECT_EQ(work_of({pions}, 2), work_of({pions}, 2, {.space = Space::dilution}));
  EXPECT_EQ(work_of({pions}, 16), work_of({pions}, 16, {.space = Space::mixed}));
  EXPECT_LT(10 * work_of({pions}, 16), work_of({pions}, 16, {.space = Space::vectors}));
}

TEST(Noises, InShortAndLongSumsOverMomentaArePlannedApart) {
  std::string corners;
  for (int k = 0; k < 8; ++k) {
    std::array const p{1 - 2 * (k & 1), 1 - (k & 2), 1 - (k & 4) / 2};
    corners += fmt::format(" + {} * pip({},{},{}) * pi0({},{},{})", p[2], p[0], p[1], p[2], -p[0],
                           -p[1], -p[2]);
  }
  std::vector<std::string> const operators{
      "rho(0,0,0)", "pip(0,0,1) * pi0(0,0,-1) - pi0(0,0,1) * pip(0,0,-1)", corners.substr(3)};
  EXPECT_EQ(work_of(operators, 16), work_of(operators, 16, {.joint_sums = false}));

  NoisyProject const project(matrix_deck(operators, one_pair));
  project.write(project.solved({}, 4));
  project.use(pool_of(4));
  for (auto const space : {Space::dilution, Space::mixed}) {
    auto const apart = project.exact.run({.savings = {.joint_sums = false, .space = space}});
    EXPECT_LT(relative_error(apart.correlators, project.definition()), rounding);
  }
}

// That is what contraction_optimizer needs, beside the meson functions.
TEST(Noises, OfThreePionsTakeAtMost360Products) {
  // The elemental with each solution, and 10 of the 16 spin blocks of 30 hermitian functions.
  constexpr double functions = 6.0 * 4 * 192 * 192 * 64 + 30.0 * 10 * 4 * 16 * 192 * 16;
  EXPECT_LE(work_of({"pip(0,0,0) * pip(0,0,0) * pip(0,0,0)"}, 16) - functions,
            360.0 * 64 * 64 * 64);
}
}  // namespace
}  // namespace quarkloom::study::test::stochastic_estimator_tests
