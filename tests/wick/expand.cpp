// Counts of diagrams. Their values and signs are checked in identities/ and graph/.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "support/project.hpp"

namespace quarkloom::wick {
namespace {
using namespace support;
using physics::Side;
using testing::HasSubstr;
using testing::ThrowsMessage;

Expansion expansion_of(std::vector<std::string> const& operators) {
  return support::expand(parse_deck(matrix_deck(operators)));
}

std::size_t count_of(Expansion const& expansion) {
  return std::reduce(expansion.diagrams.begin(), expansion.diagrams.end());
}

bool needs_sink_loop(Expansion const& expansion) {
  auto const at =
      std::ranges::find(expansion.sources, Source{LineSource{0, Side::sink, Side::sink}});
  return at != expansion.sources.end() && expansion.needed[at - expansion.sources.begin()];
}

std::string power(std::string const& factor, int count) {
  return fmt::format("{}", fmt::join(std::vector(count, factor), " * "));
}

TEST(Wick, CountsTheTextbookDiagrams) {
  EXPECT_EQ(count_of(expansion_of({"pip(0,0,0)"})), 1);
  // The two u quarks of a local proton can change places. Without that symmetry there are two.
  EXPECT_EQ(count_of(expansion_of({"proton(0,0,0)"})), 1);
  EXPECT_EQ(count_of(support::expand(parse_deck(matrix_deck({"proton(0,0,0)"})), false)), 2);
  EXPECT_EQ(count_of(expansion_of({"pip(0,0,1) * pip(0,1,0)"})), 4);
  // Identical pions leave one diagram for each partition of their number.
  EXPECT_EQ(count_of(expansion_of({power("pip(0,0,0)", 2)})), 2);
  EXPECT_EQ(count_of(expansion_of({power("pip(0,0,0)", 3)})), 3);
  EXPECT_EQ(count_of(expansion_of({power("pip(0,0,0)", 4)})), 5);
}

TEST(Wick, LoopsOfANeutralPionCancel) {
  auto const neutral = expansion_of({"pi0(0,0,1)"});
  EXPECT_EQ(count_of(neutral), 1);
  EXPECT_FALSE(needs_sink_loop(neutral));
  EXPECT_TRUE(needs_sink_loop(expansion_of({"pip(0,0,1) * pim(0,0,-1)"})));
}

TEST(Wick, WhatVanishesHasNoDiagram) {
  EXPECT_EQ(count_of(expansion_of({"pip(0,0,1) * pip(0,1,0) - pip(0,1,0) * pip(0,0,1)"})), 0);
  EXPECT_EQ(count_of(expansion_of({"pip(0,0,0) - pip(0,0,0)"})), 0);
  // The Pauli principle.
  EXPECT_EQ(count_of(expansion_of({power("proton(0,0,0)", 2)})), 0);
  // Other flavors, and other isospins.
  EXPECT_EQ(expansion_of({"pip(0,0,0)", "pim(0,0,0)"}).diagrams[1], 0);
  EXPECT_EQ(expansion_of({"rho(0,0,0)", "pip(0,0,1) * pi0(0,0,-1) + pi0(0,0,1) * pip(0,0,-1)"})
                .diagrams[1],
            0);
}

TEST(Wick, ThreeBaryonsHaveADiagramForEachTableOfLineCounts) {
  // 11 ways to join the u quarks times 7 for the d quarks, in place of 5! 4! pairings.
  EXPECT_EQ(count_of(expansion_of({"proton(0,0,1) * proton(0,1,0) * neutron(1,0,0)"})), 77);
  // The 3 x 3 tables whose rows and columns add up to 3.
  EXPECT_EQ(count_of(expansion_of({"delta(0,0,1) * delta(0,1,0) * delta(1,0,0)"})), 55);
}

TEST(Wick, MomentaAddNoPieces) {
  auto const one = expansion_of({"pip(0,0,1) * pip(0,0,-1)"});
  auto const many = expansion_of({back_to_back("pip", "pip"), "pip(1,1,0) * pip(0,1,0)"});
  EXPECT_EQ(many.expressions.pieces.size(), one.expressions.pieces.size());
  EXPECT_EQ(count_of(many), 16 * count_of(one));
}

void expect_refusal(std::vector<std::string> const& operators, std::string const& cause) {
  EXPECT_THAT([&] { expansion_of(operators); }, ThrowsMessage<LimitError>(HasSubstr(cause)));
}

std::string momentum_sum(int terms, std::string const& factor) {
  std::vector<std::string> all;
  all.reserve(terms);
  for (int k = 0; k < terms; ++k)
    all.push_back(fmt::format("rho_D({},{},0) * {}", k % 200, k / 200, factor));
  return fmt::format("{}", fmt::join(all, " + "));
}

TEST(WickLimits, CoefficientsThatCouldOverflow) {
  expect_refusal({"1e-170 * pip(0,0,0) + pip(0,0,1)"}, "coefficient of size 1e-170");
  expect_refusal({"1e160 * pip(0,0,0)"}, "coefficient");
}

TEST(Wick, ANearCancellationKeepsItsDigitsInAnyOrder) {
  auto const first = [](std::string const& op) {
    return std::norm(expansion_of({op}).expressions.operators[0].at(0).coefficient);
  };
  EXPECT_NEAR(first("pip(0,0,0) * pip(0,0,1) - 1.0000001 * pip(0,0,1) * pip(0,0,0)") /
                  first("pip(0,0,0) * pip(0,0,1)"),
              1e-14, 1e-21);
}

TEST(Wick, SpinMatricesAreSummedOnlyWhereTheyNearlyCancel) {
  auto const diagrams = [](std::string const& matrix) {
    auto const deck = replaced(matrix_deck({"a(0,0,1) * a(0,1,0)"}),
                               "  rho: ", "  a: meson(dbar, " + matrix + ", u) - pip\n  rho: ");
    return count_of(support::expand(parse_deck(deck)));
  };
  EXPECT_EQ(diagrams("g5 + 1e-3*g1"), 4);
  EXPECT_GT(diagrams("g5 + g1"), 4);
  EXPECT_EQ(diagrams("g5"), 0);
}

TEST(WickLimits, TooManyProductsOfSpinMatrices) {
  // Eight mesons at rest have 40320 orders.
  auto deck = parse_deck(matrix_deck({power("pip(0,0,0)", 8)}));
  auto& terms = deck.operators[0].value.terms;
  terms.resize(100, physics::OperatorTerm(terms.front()));
  double size = 1;
  for (auto& term : terms) {
    for (auto& vertex : term.vertices) vertex.spin[0] = size += 0.01;
  }
  EXPECT_THAT([&] { (void)support::expand(deck); },
              ThrowsMessage<LimitError>(HasSubstr("products of spin matrices")));
}
TEST(WickLimits, TooManyPairings) { expect_refusal({power("pip(0,0,0)", 7)}, "pairings"); }
TEST(WickLimits, TooManyHadrons) {
  auto deck = parse_deck(matrix_deck({power("pip(0,0,0)", 8)}));
  auto& vertices = deck.operators[0].value.terms[0].vertices;
  vertices.push_back(vertices.front());
  EXPECT_THAT([&] { (void)support::expand(deck); },
              ThrowsMessage<LimitError>(HasSubstr("8 hadrons")));
}
TEST(WickLimits, TooManyTerms) {
  // Each term has a spin matrix of its own, and each two have 14,400 pairings.
  auto deck = parse_deck(matrix_deck({power("pip(0,0,0)", 4) + " * pip(0,0,1)"}));
  auto& terms = deck.operators[0].value.terms;
  terms.resize(90, physics::OperatorTerm(terms.front()));
  for (double size = 1; auto& term : terms) term.vertices.back().spin[0] = size += 0.01;
  EXPECT_THAT([&] { (void)support::expand(deck); },
              ThrowsMessage<LimitError>(HasSubstr("Wick terms")));
}
TEST(WickLimits, TooManyElementals) { expect_refusal({momentum_sum(9000, "1")}, "elementals"); }
}  // namespace
}  // namespace quarkloom::wick
