// Baryons anticommute, and mesons commute with everything.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "identities/decks.hpp"
#include "support/program.hpp"

namespace quarkloom::identities::exchange_tests {
namespace {
using namespace support;

/// With A the first expression and B the second: <A A>, <B A> and <A B>.
Correlators overlaps(std::string_view first, std::string_view second) {
  constexpr std::string_view correlators = R"(
correlators:
  AA: {operators: [A]}
  BA: {sink: [B], source: [A]}
  AB: {sink: [A], source: [B]})";
  auto const text = make_deck(isospin_symmetric, fmt::format("\noperators:\n  A: {}\n  B: {}{}",
                                                             first, second, correlators));
  return correlate(text, random_inputs(parse_deck(text), {.vectors = 4}, 7));
}

void expect_exchange_sign(std::string_view a, std::string_view b, double sign) {
  auto const result = overlaps(fmt::format("{} * {}", a, b), fmt::format("{} * {}", b, a));
  Values expected = result.at("AA");
  Values opposite = expected;
  for (auto& value : expected) value *= sign;
  for (auto& value : opposite) value *= -sign;
  for (auto const* exchanged : {"BA", "AB"}) {
    EXPECT_LT(relative_error(result.at(exchanged), expected), rounding) << exchanged;
    // Control: zero would pass with either sign.
    EXPECT_GT(relative_error(result.at(exchanged), opposite), clearly_different) << exchanged;
  }
}

TEST(Exchange, TwoBaryonsFlipTheSign) {
  expect_exchange_sign("proton(0,0,1)", "neutron(0,0,-1)", -1);
  expect_exchange_sign("proton(0,0,1)", "proton(0,0,-1)", -1);
}

TEST(Exchange, MesonKeepsTheSign) {
  expect_exchange_sign("proton(0,0,1)", "pi_minus(0,0,-1)", 1);
  expect_exchange_sign("kaon(0,0,1)", "pi_minus(0,0,-1)", 1);
}

TEST(Exchange, TwoBaryonsCannotShareAState) {
  auto const result = overlaps("proton(0,0,1) * proton(0,0,0)", "proton(0,0,1) * proton(0,0,1)");
  double const distinct = largest_magnitude(result.at("AA"));
  EXPECT_GT(distinct, clearly_different);  // the control
  EXPECT_LT(largest_magnitude(result.at("BA")), rounding * distinct);
  EXPECT_LT(largest_magnitude(result.at("AB")), rounding * distinct);
}
}  // namespace
}  // namespace quarkloom::identities::exchange_tests
