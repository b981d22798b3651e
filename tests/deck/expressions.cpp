// What sound expressions mean.
#include <gmock/gmock.h>

#include "deck/small_deck.hpp"
#include "physics/spin.hpp"

namespace quarkloom::deck::expressions_tests {
namespace {
using physics::gamma;
using physics::SpinMatrix;
using testing::ElementsAre;
using testing::FieldsAre;

NamedOperator operator_of(std::string const& expression) {
  return parse_sound(with_operator(expression)).operators.at(0);
}

Complex number(std::string const& expression) {
  return operator_of("(" + expression + ") * pip(0,0,0)").value.terms.at(0).coefficient;
}

SpinMatrix matrix(std::string const& expression) {
  auto const deck = parse_sound(with_hadron("meson(dbar, " + expression + ", u)"));
  auto const& spin = deck.operators.at(0).value.terms.at(0).vertices.at(0).spin;
  SpinMatrix result;
  for (std::size_t k = 0; k < result.entries.size(); ++k) result.entries[k] = spin.at(k);
  return result;
}

// All values here are exact in binary.
TEST(Expressions, NumbersFollowTheUsualPrecedence) {
  EXPECT_EQ(number("1 + 2*3"), 7.0);
  EXPECT_EQ(number("8 - 2 - 1"), 5.0);
  EXPECT_EQ(number("1/2/4*3"), 0.375);
  EXPECT_EQ(number("2 * - -+3 - -1"), 7.0);
  EXPECT_EQ(number(".5 + 2. + 25e-2+1E+1 + 010"), 22.75);
  EXPECT_EQ(number("(1 + i) / i"), Complex(1, -1));
}

TEST(Expressions, TheSquareRootIsThePrincipalOne) {
  EXPECT_EQ(number("sqrt(9/4)"), 1.5);
  EXPECT_EQ(number("sqrt(-4)"), Complex(0, 2));
  EXPECT_EQ(number("sqrt(-i * -i)"), Complex(0, 1));
  EXPECT_EQ(number("sqrt(-2*i)"), Complex(1, -1));
}

TEST(Expressions, SpinMatricesMultiplyInOrder) {
  EXPECT_EQ(matrix("g1*g2*g3*g4"), gamma(5));
  EXPECT_EQ(matrix("-g4*(-g5)"), gamma(4) * gamma(5));
  EXPECT_NE(matrix("g5*g4"), gamma(4) * gamma(5));
  EXPECT_EQ(matrix("C"), gamma(2) * gamma(4));
  EXPECT_EQ(matrix("g1 + g2*i"), (gamma(1) + Complex{0, 1} * gamma(2)));
}

TEST(Expressions, ANumberStandsForAMultipleOfTheUnitMatrix) {
  EXPECT_EQ(matrix("1"), physics::unit_matrix());
  EXPECT_EQ(matrix("Pp"), matrix("(1 + g4) / 2"));
  EXPECT_EQ(matrix("Pm"), matrix("0.5 - g4/2"));
}

TEST(Expressions, AMesonKeepsItsFieldsElementalAndMomentum) {
  auto const deck = parse_sound(with_hadron("meson(sbar, g5, d, elemental = proton)"));
  auto const& vertex = deck.operators.at(0).value.terms.at(0).vertices.at(0);
  EXPECT_THAT(vertex.fields, ElementsAre(FieldsAre(2, true), FieldsAre(1, false)));
  EXPECT_EQ(vertex.elemental, (physics::Elemental{2, "proton", {0, 0, 1}}));
}

TEST(Expressions, ABaryonsFreeSpinIsItsLastIndex) {
  auto const vertex = parse_sound(small_deck).operators.at(1).value.terms.at(0).vertices.at(0);
  EXPECT_THAT(vertex.fields,
              ElementsAre(FieldsAre(0, false), FieldsAre(1, false), FieldsAre(0, false)));
  EXPECT_EQ(vertex.elemental, (physics::Elemental{3, "local", {0, 0, 0}}));
  auto const diquark = gamma(2) * gamma(4) * gamma(5);
  ASSERT_EQ(vertex.spin.size(), 64U);
  for (std::size_t k = 0; k < 64; ++k) {
    EXPECT_EQ(vertex.spin[k], k % 4 == 1 ? diquark.entries[k / 4] : Complex{}) << k;
  }
}

TEST(Expressions, ProductsMultiplyOutInTheOrderWritten) {
  auto const result = operator_of("(pip(1, 0, 0) - 2*pip(0,-1,+0)) * (proton(0,0,3) / 4) * i");
  EXPECT_THAT(result.hadron_content,
              ElementsAre("pip(1,0,0) proton(0,0,3)", "pip(0,-1,0) proton(0,0,3)"));
  auto const& terms = result.value.terms;
  ASSERT_EQ(terms.size(), 2U);
  EXPECT_EQ(terms[0].coefficient, Complex(0, 0.25));
  EXPECT_EQ(terms[1].coefficient, Complex(0, -0.5));
  EXPECT_EQ(terms[1].vertices.at(0).elemental, (physics::Elemental{2, "local", {0, -1, 0}}));
  EXPECT_EQ(terms[1].vertices.at(1).elemental, (physics::Elemental{3, "local", {0, 0, 3}}));
}

TEST(Expressions, DefinitionsBuildOnEarlierOnes) {
  auto const text = edited("operators:", "  mix: pip - meson(sbar, 1, s)\noperators:",
                           edited("proton(0,0,0)", ">\n    pion * mix(1,0,0)"));
  auto const result = parse_sound(text).operators.at(1);
  EXPECT_EQ(result.value.terms.size(), 2U);
  EXPECT_THAT(result.hadron_content, ElementsAre("pip(0,0,1) mix(1,0,0)"));
  EXPECT_EQ(result.definition, "pion * mix(1,0,0)");
}

TEST(Expressions, AnyHadronExpressionTakesAMomentum) {
  EXPECT_THAT(operator_of("(pip + meson(sbar, g5, u))(0,1,0)").hadron_content,
              ElementsAre("pip(0,1,0)", "meson(sbar,g5,u)(0,1,0)"));
}

TEST(Expressions, ZeroTermsAreDropped) {
  auto const result = operator_of("0*proton(0,0,0) + pip(1,0,0) + meson(dbar, Pp*Pm, u)(0,0,0)");
  EXPECT_EQ(result.value.terms.size(), 1U);
  EXPECT_THAT(result.hadron_content, ElementsAre("pip(1,0,0)"));
}

TEST(Expressions, TermsMayDifferByAPairOfBaryons) {
  EXPECT_EQ(operator_of("pip(0,0,0) + proton(0,0,0) * proton(0,0,1)").value.terms.size(), 2U);
}
}  // namespace
}  // namespace quarkloom::deck::expressions_tests
