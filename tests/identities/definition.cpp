// The program against the definition of a correlator, evaluated by brute force.
#include <gtest/gtest.h>

#include "identities/decks.hpp"
#include "support/brute_force.hpp"
#include "support/program.hpp"
#include "support/random_deck.hpp"

namespace quarkloom::identities::definition_tests {
namespace {
using namespace support;

void expect_agreement(std::string const& text, Shape const& shape) {
  auto const deck = parse_deck(text);
  auto data = random_inputs(deck, shape, 1);
  auto const expected = brute_force(deck, data);
  EXPECT_LT(relative_error(correlate(text, data), expected), rounding);

  // Control: every correlator notices a change of 1% in the quark lines.
  for (auto& [name, perambulator] : data.quarks) {
    for (auto& row : perambulator) {
      for (auto& line : row) {
        for (auto& value : line) value *= 1.01;
      }
    }
  }
  for (auto const& [name, values] : correlate(text, data)) {
    EXPECT_GT(relative_error(values, expected.at(name)), clearly_different) << name;
  }
}

constexpr std::string_view mesons = R"(
operators:
  pi: pi_plus(0,1,0)
  rho: rho_plus(0,-1,0)
  b1: (1 + 2*i) * b1_plus(0,1,0)
  K: kaon(0,0,0)
correlators:
  light: {operators: [pi, rho, b1]}
  strange: {operators: [K]})";

constexpr std::string_view loops = R"(
operators:
  scalar: f0(0,0,0)
  hidden_strange: phi(0,0,0)
  pipi: pi_plus(1,0,0) * pi_minus(-1,0,0) + pi_zero(1,0,0) * pi_zero(-1,0,0) / 2
correlators:
  isoscalar: {operators: [scalar, hidden_strange, pipi]})";

constexpr std::string_view baryons = R"(
operators:
  N: proton(1,0,0)
  N_odd: i * odd_proton(1,0,0)
  Delta: delta(0,0,0)
  Lambda: lambda(0,0,0)
correlators:
  nucleon: {operators: [N, N_odd]}
  decuplet: {operators: [Delta]}
  hyperon: {operators: [Lambda]})";

TEST(Definition, Mesons) { expect_agreement(make_deck(isospin_symmetric, mesons), {.vectors = 5}); }

TEST(Definition, DisconnectedLoops) { expect_agreement(make_deck(isospin_symmetric, loops), {}); }

TEST(Definition, Baryons) {
  expect_agreement(make_deck(isospin_symmetric, baryons), {.vectors = 4});
}

TEST(Definition, QuarksWithoutG5Hermiticity) {
  for (auto const body : {mesons, loops, baryons}) {
    expect_agreement(make_deck(twisted_mass, body), {.boundary = physics::Boundary::periodic});
  }
}

TEST(Definition, OpenBoundary) {
  expect_agreement(make_deck(isospin_symmetric, baryons, "{sources: [1], separations: [2, -1]}"),
                   {.boundary = physics::Boundary::open});
}

TEST(Definition, FewerVectorsThanTheFilesHold) {
  for (auto const body : {mesons, baryons}) {
    expect_agreement(make_deck(isospin_symmetric, body) + "vectors: 3\n", {.vectors = 5});
  }
}

TEST(Definition, OneTwoAndThreeMesons) {
  constexpr std::string_view body = R"(
operators:
  one: b1_plus(0,0,0)
  two: rho_plus(0,1,0) * pi_zero(0,-1,0) - i * rho_plus(0,-1,0) * pi_zero(0,1,0)
  three: pi_plus(0,1,0) * pi_minus(0,0,0) * pi_plus(0,-1,0)
correlators:
  charged: {operators: [one, two, three]})";
  expect_agreement(make_deck(isospin_symmetric, body), {});
}

TEST(Definition, BaryonWithMeson) {
  constexpr std::string_view body = R"(
operators:
  Delta: delta(0,0,0)
  Npi: proton(1,0,0) * pi_plus(-1,0,0) - pi_plus(1,0,0) * proton(-1,0,0)
  SigmaK: sigma_plus(0,0,0) * kaon(0,0,0)
correlators:
  doubly_charged: {sink: [Npi, Delta], source: [Delta, SigmaK, Npi]})";
  expect_agreement(make_deck(isospin_symmetric, body), {.vectors = 4});
}

TEST(Definition, TwoBaryons) {
  constexpr std::string_view body = R"(
operators:
  pn: proton(1,0,0) * neutron(-1,0,0)
  odd_np: neutron(0,0,0) * odd_proton(0,0,0)
correlators:
  dibaryon: {operators: [pn, odd_np]})";
  expect_agreement(make_deck(isospin_symmetric, body, "{sources: [3], separations: [0, 1]}"),
                   {.vectors = 4});
}

constexpr unsigned random_decks = 40;

struct RandomDeck : testing::TestWithParam<unsigned> {};

TEST_P(RandomDeck, AgreesWithTheDefinition) {
  unsigned const seed = GetParam();
  Shape const shape{
      .vectors = seed % 4 == 2 ? 4 : 3,
      .boundary = seed % 3 == 0 ? physics::Boundary::periodic : physics::Boundary::antiperiodic,
      .basis =
          seed % 2 == 0 ? physics::GammaBasis::degrand_rossi : physics::GammaBasis::dirac_pauli};
  auto const text = random_deck(seed, shape.nt);
  SCOPED_TRACE(text);
  auto const deck = parse_deck(text);
  auto const data = random_inputs(deck, shape, seed);
  EXPECT_LT(relative_error(correlate(text, data), brute_force(deck, data)), rounding);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomDeck, testing::Range(0U, random_decks));

// Control for the above: a vanishing correlator would agree with almost any program.
TEST(Definition, FewRandomDecksVanish) {
  int vanishing = 0;
  for (unsigned seed = 0; seed < random_decks; ++seed) {
    auto const deck = parse_deck(random_deck(seed));
    auto const correlators = brute_force(deck, random_inputs(deck, {}, seed));
    if (largest_magnitude(correlators.begin()->second) < clearly_different) ++vanishing;
  }
  EXPECT_LE(vanishing, 6);
}
}  // namespace
}  // namespace quarkloom::identities::definition_tests
