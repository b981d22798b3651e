// Isospin and SU(3) hold on each configuration if the masses are equal. As the control, the same
// operators break each identity once the masses differ.
#include <gtest/gtest.h>

#include "identities/decks.hpp"
#include "support/program.hpp"

namespace quarkloom::identities::flavor_tests {
namespace {
using namespace support;

constexpr std::string_view body = R"(
operators:
  PiPlus: pi_plus(0,1,0)
  PiZero: pi_zero(0,1,0)
  Eta: eta8(0,1,0)
  Proton: proton(0,1,0)
  SigmaPlus: sigma_plus(0,1,0)
  SigmaZero: sigma_zero(0,1,0)
  Lambda: lambda(0,1,0)
correlators:
  PiPlus: {operators: [PiPlus]}
  PiZero: {operators: [PiZero]}
  Eta: {operators: [Eta]}
  Proton: {operators: [Proton]}
  SigmaPlus: {operators: [SigmaPlus]}
  SigmaZero: {operators: [SigmaZero]}
  Lambda: {operators: [Lambda]}
  LambdaFromSigma: {sink: [Lambda], source: [SigmaZero]}
  SigmaFromLambda: {sink: [SigmaZero], source: [Lambda]})";

Correlators spectrum(std::string_view quarks) {
  auto const data = random_inputs(parse_deck(make_deck(unequal_masses, body)), {.vectors = 5}, 6);
  return correlate(make_deck(quarks, body), data);
}

double splitting(std::string_view quarks, std::string const& a, std::string const& b) {
  auto const correlators = spectrum(quarks);
  return relative_error(correlators.at(a), correlators.at(b));
}

TEST(Isospin, NeutralPionEqualsChargedPion) {
  EXPECT_LT(splitting(isospin_symmetric, "PiZero", "PiPlus"), rounding);
  EXPECT_GT(splitting(unequal_masses, "PiZero", "PiPlus"), clearly_different);
}

TEST(Isospin, NeutralSigmaEqualsChargedSigma) {
  EXPECT_LT(splitting(isospin_symmetric, "SigmaZero", "SigmaPlus"), rounding);
  EXPECT_GT(splitting(unequal_masses, "SigmaZero", "SigmaPlus"), clearly_different);
}

TEST(Isospin, LambdaDoesNotMixWithNeutralSigma) {
  auto const symmetric = spectrum(isospin_symmetric);
  auto const broken = spectrum(unequal_masses);
  double const scale = largest_magnitude(symmetric.at("Lambda"));
  for (auto const* mixing : {"LambdaFromSigma", "SigmaFromLambda"}) {
    EXPECT_LT(largest_magnitude(symmetric.at(mixing)), rounding * scale) << mixing;
    EXPECT_GT(largest_magnitude(broken.at(mixing)), clearly_different * scale) << mixing;
  }
}

TEST(Su3, OctetBaryonsEqualTheNucleon) {
  for (auto const* hyperon : {"Lambda", "SigmaPlus"}) {
    EXPECT_LT(splitting(su3_symmetric, hyperon, "Proton"), rounding) << hyperon;
    EXPECT_GT(splitting(isospin_symmetric, hyperon, "Proton"), clearly_different) << hyperon;
  }
}

TEST(Su3, OctetEtaEqualsThePion) {
  EXPECT_LT(splitting(su3_symmetric, "Eta", "PiPlus"), rounding);
  EXPECT_GT(splitting(isospin_symmetric, "Eta", "PiPlus"), clearly_different);
}
}  // namespace
}  // namespace quarkloom::identities::flavor_tests
