#include "deck/limits.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "deck/small_deck.hpp"

namespace quarkloom::deck::limits_tests {
namespace {
std::string sum_of(std::size_t terms) {
  return fmt::format("(pip(0,0,0){})", repeated(" + pip(0,0,1)", terms - 1));
}

/// A chain of anchors, each a list of `width` aliases of the one before.
std::string alias_tower(std::string const& base, int width, int height) {
  std::string text = "[&a0 " + base;
  for (int k = 1; k <= height; ++k) {
    text += fmt::format(", &a{} [{}]", k, repeated(fmt::format("*a{},", k - 1), width));
  }
  return edited("[10, 20]", text + "]");
}

TEST(Limits, SizeOfTheDeck) {
  expect_fault(std::string(limits::deck_bytes + 1, '#'), 1, "larger than the limit of 16 MiB");
}

TEST(Limits, AliasesCountAsCopies) {
  expect_fault(alias_tower("x", 10, 12), 1, "with its aliases written out");
  expect_fault(alias_tower(repeated("x", 20'000), 1000, 1), 1, "with its aliases written out");
  expect_fault(alias_tower("x", 1, limits::yaml_depth), 1, "nested deeper");
}

TEST(Limits, DepthOfYaml) {
  expect_fault(edited("[10, 20]", repeated("[", 40) + repeated("]", 40)), 1, "nested deeper");
  expect_fault(edited("[4, 0]", repeated("[", 5'000'000)), 15, "nested deeper");
  expect_fault(repeated("- ", 5000), 1, "nested deeper");
  EXPECT_TRUE(faults_of(repeated("# in [0, 1)\n", 20'000) + std::string(small_deck)).empty());
}

TEST(Limits, LengthOfLists) {
  EXPECT_EQ(parse_sound(edited("last: 2", "last: 99998")).separations.values.size(),
            limits::list_length);
  expect_fault(edited("last: 2", "last: 99999"), 15, "limit of 100000");
  expect_fault(edited("-1, last: 2", "-2147483647, last: 2147483647"), 15, "limit of 100000");
  expect_fault(edited("4, 0", repeated("0,", limits::list_length + 1)), 15, "limit of 100000");
}

TEST(Limits, NumberOfInputFiles) {
  std::string quarks = "quarks:\n";
  for (int k = 0; k < 8; ++k) quarks += fmt::format("  q{}: {{}}\n", k);
  expect_fault(edited("[10, 20]", "{first: 1, last: 100000}", edited("quarks:\n", quarks)), 2,
               "1100000 input files");
}

TEST(Limits, LengthOfNames) {
  auto const longest = repeated("a", limits::name_length);
  EXPECT_TRUE(faults_of(edited("strange:", longest + ":")).empty());
  expect_fault(edited("strange:", longest + "a:"), 4, "limit of 200 characters");
  expect_fault(with_hadron("meson(dbar, 1, u, elemental=a" + longest + ")"), 7, "limit of 200");
}

TEST(Limits, DepthOfExpressions) {
  auto const nested = [](std::string_view opening, int depth) {
    return with_operator(repeated(opening, depth) + "1" + repeated(")", depth) + "*pip(0,0,0)");
  };
  EXPECT_TRUE(faults_of(nested("(", limits::expression_depth)).empty());
  expect_fault(nested("(", limits::expression_depth + 1), 10, "nested deeper");
  expect_fault(nested("sqrt(", 20'000), 10, "nested deeper");
  expect_fault(nested("meson(ubar,", 20'000), 10, "nested deeper");
  EXPECT_TRUE(faults_of(with_operator(repeated("+-", 100'000) + "pip(0,0,0)")).empty());
}

TEST(Limits, SizeOfMomenta) {
  EXPECT_TRUE(faults_of(with_operator("pip(1000,0,-1000)")).empty());
  expect_fault(with_operator("pip(0,-1001,0)"), 10, "beyond the limit of 1000");
}

TEST(Limits, HadronsInATerm) {
  auto const product = repeated("pip(0,0,0) * ", limits::hadrons_per_term);
  EXPECT_TRUE(faults_of(with_operator(product + "1")).empty());
  expect_fault(with_operator(product + "pip(0,0,0)"), 10, "limit of 8 hadrons");
}

// Copying the sum for each new term would run into the limit on steps.
TEST(Limits, TheLongestSumIsReadInLinearTime) {
  auto const deck = parse_sound(with_operator(sum_of(limits::terms_per_definition)));
  EXPECT_EQ(deck.operators.at(0).value.terms.size(), limits::terms_per_definition);
}

TEST(Limits, TermsInADefinition) {
  expect_fault(with_operator(sum_of(400) + "*" + sum_of(400)), 10, "limit of 100000 terms");
  expect_fault(with_operator(sum_of(100) + "*" + sum_of(1000) + " + pip(0,0,0)"), 10,
               "limit of 100000 terms");
}

TEST(Limits, HadronsInAllDefinitions) {
  auto const large = repeated("pip(0,0,0)*", 3) + repeated(sum_of(10) + "*", 5) + "1";
  expect_fault(with_operator(large + "\n  second: pion\n  third: pion"), 12,
               "limit of 2000000 mesons");
}

TEST(Limits, StepsOfExpansion) {
  expect_fault(with_operator(sum_of(10'000) + repeated("*1", 4000)), 10, "limit of 30000000 steps");
}

TEST(Limits, NumberOfFaults) {
  EXPECT_EQ(faults_of(with_operator(repeated("nope + ", 1000) + "1")).size(), 10U);
  std::string keys;
  for (int k = 0; k < 1000; ++k) keys += fmt::format("key{}: 0\n", k);
  EXPECT_EQ(faults_of(keys).size(), limits::faults + 1);
}
}  // namespace
}  // namespace quarkloom::deck::limits_tests
