// Each deck here has one mistake, and must get one message however often the definition is used.
#include <gmock/gmock.h>

#include "deck/small_deck.hpp"

namespace quarkloom::deck::expression_faults_tests {
namespace {
void expect_hadron_fault(std::string_view expression, std::string_view words) {
  expect_fault(with_hadron(expression), 7, words);
}

void expect_operator_fault(std::string_view expression, std::string_view words) {
  expect_fault(with_operator(expression), 10, words);
}

TEST(ExpressionFaults, MalformedText) {
  expect_operator_fault("", "is empty");
  expect_operator_fault("[pip]", "should be a single value");
  expect_operator_fault("pip(0,0,0) +", "but the expression ends");
  expect_operator_fault("2 pip(0,0,0)", "write every product with *");
  expect_operator_fault("2 * (pip(0,0,0)", "never closes (column 13");
  expect_operator_fault("(2 pip(0,0,0))", "expected \")\"");
  expect_operator_fault("pip(0,0,0))", "remove this parenthesis");
  expect_operator_fault("pip(0,0,0)**2", "no powers");
  expect_operator_fault("2i * pip(0,0,0)", "\"2i\" is not a number");
  expect_operator_fault("sqrt 2", "like sqrt(2)");
  expect_operator_fault("pip(0,0,−1)", "plain ASCII");
  expect_operator_fault("'pip(0,0,0) # at rest'", "move the comment");
}

TEST(ExpressionFaults, MalformedMomenta) {
  for (auto const* momentum :
       {"()", "(0,0)", "(0,0,0,0)", "(0,0,0.5)", "(0,0,i)", "(0,0,9999999999)"}) {
    expect_operator_fault(std::string("pip") + momentum, "three integers");
  }
  expect_operator_fault("pip(0,0,0)(0,0,0)", "cannot give a momentum to an operator");
  expect_operator_fault("g5(0,0,0)", "cannot give a momentum to a spin matrix");
}

TEST(ExpressionFaults, MalformedMesonsAndBaryons) {
  expect_hadron_fault("meson(d, g5, u)", "an antiquark belongs here");
  expect_hadron_fault("meson(dbar, g5, ubar)", "a quark belongs here");
  expect_hadron_fault("meson(dbar, g5)", "like meson(dbar, g5, u)");
  expect_hadron_fault("meson(dbar, g5, u, spin=0)", "expected elemental=");
  expect_hadron_fault("meson(dbar, g5, u, elemental=3)", "the name of an elemental");
  expect_hadron_fault("meson(dbar, g5, u, elemental=A, elemental=B)", "elemental= is repeated");
  expect_hadron_fault("meson(dbar, meson(dbar, 1, u), u)", "not a spin matrix");
  expect_hadron_fault("baryon(u, C, d, u)", "has no spin=");
  expect_hadron_fault("baryon(u, C, d, u, 0)", "expected spin= or elemental=");
  expect_hadron_fault("baryon(u, C, d, spin=0)", "a quark field is missing");
  expect_hadron_fault("baryon(u, C, d, u, spin=4)", "not a Dirac index");
  expect_hadron_fault("baryon(u, C, d, u, spin=-1)", "not a Dirac index");
  expect_hadron_fault("baryon(u, C, d, u, spin=0, spin=1)", "spin= is repeated");
}

TEST(ExpressionFaults, UnknownNames) {
  expect_operator_fault("pipp(0,0,0)", "did you mean \"pip\"");
  expect_hadron_fault("mesno(dbar, (g5), u)", "did you mean \"meson\"");
  expect_hadron_fault("meson(dbar, G5, u)", "did you mean \"g5\"");
  expect_hadron_fault("meson(dbar, g5, c)", "unknown flavor \"c\"");
  expect_hadron_fault("2 * u", "the flavor \"u\" cannot stand here");
  expect_hadron_fault("2 * proton", "before its definition on line 8");
  expect_operator_fault("2 * pion", "before its definition on line 10");
}

TEST(ExpressionFaults, ReservedAndRepeatedNames) {
  auto const renamed = [](std::string const& name) {
    return edited("pip:", name + ":", with_operator(name + "(0,0,0)"));
  };
  for (auto const* name : {"i", "sqrt", "baryon", "g1", "C", "Pm"}) {
    expect_fault(renamed(name), 7, "is reserved for expressions");
  }
  expect_fault(renamed("s"), 7, "is reserved for a flavor");
  expect_fault(renamed("ubar"), 7, "is reserved for a flavor");
  expect_fault(edited("[pion]", "[pip]", edited("pion:", "pip:")), 10, "the hadron on line 7");
  expect_fault(edited("[pion]", "[pi+]", edited("pion:", "pi+:")), 10, "not a valid operator name");
}

TEST(ExpressionFaults, MismatchedTypes) {
  expect_operator_fault("pip(0,0,0) + 1", "cannot add or subtract an operator and a number");
  expect_operator_fault("pip(0,0,0) - pip", "give each hadron a momentum");
  expect_operator_fault("pip(0,0,0) * pip", "give each hadron a momentum");
  expect_operator_fault("g5 * pip(0,0,0)", "cannot multiply a spin matrix by an operator");
  expect_operator_fault("1 / pip(0,0,0)", "cannot divide by an operator");
  expect_operator_fault("pip", "is a hadron without momentum");
  expect_operator_fault("3", "is a number");
  expect_hadron_fault("meson(dbar, 1, u) * meson(dbar, 1, u)", "cannot multiply a hadron");
  expect_hadron_fault("meson(dbar, 1, u)(0,0,0)", "belong under operators");
  expect_hadron_fault("meson(dbar, sqrt(g5), u)", "square root of a spin matrix");
  expect_hadron_fault("C*g5", "is a spin matrix");
}

TEST(ExpressionFaults, NumbersThatAreNotFinite) {
  expect_operator_fault("pip(0,0,0) / (1 + i*i)", "division by zero");
  expect_operator_fault("1e999 * pip(0,0,0)", "range of finite numbers");
  for (auto const* expression :
       {"1e200 * 1e200 * pip(0,0,0)", "(1e308 + 1e308) * pip(0,0,0)", "1e200 * pip(0,0,0) / 1e-200",
        "(1e200 * pip(0,0,0)) * (1e200 * pip(0,0,0))", "1e200 / 1e-200 * pip(0,0,0)"}) {
    expect_operator_fault(expression, "not a finite number");
  }
  expect_hadron_fault("meson(dbar, (1e200*g1) * (1e200*g2), u)", "not a finite number");
}

TEST(ExpressionFaults, MixedStatisticsAndEmptyOperators) {
  expect_operator_fault("pip(0,0,0) + pip(0,0,0) * proton(0,0,0)", "mixes odd and even");
  expect_hadron_fault("meson(dbar, 1, u) + baryon(u, C, d, u, spin=0)", "mixes odd and even");
  expect_operator_fault("0 * pip(0,0,0)", "is zero");
  expect_fault(with_hadron("meson(dbar, g1*g2 + g2*g1, u)"), 10, "is zero");
}

TEST(ExpressionFaults, AreLocatedInEveryStyleOfLongScalar) {
  std::string const lines = "pip(0,0,0)\n    + pip(0,0,1)\n\n    - 2 * pi(0,1,0)\n    + pip(1,0,0)";
  for (auto const& scalar : {lines, '"' + lines + '"', '\'' + lines + '\'', "&pip " + lines}) {
    expect_fault(with_operator(scalar), 13, "column 11");
  }
  for (std::string const header : {">-", "|", "> # pip(0,0,0) + pip"}) {
    expect_fault(with_operator(header + "\n    " + lines), 14, "column 11");
  }
}

TEST(ExpressionFaults, SeveralInOneDefinitionAreAllReported) {
  EXPECT_EQ(faults_of(with_hadron("meson(xbar, g7, u) + meson(dbar, 1/0, y)")).size(), 4U);
  EXPECT_EQ(faults_of(with_operator("nope(0,0,0")).size(), 2U);
}
}  // namespace
}  // namespace quarkloom::deck::expression_faults_tests
