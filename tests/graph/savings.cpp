// Every rule of the planner, on and off, against the brute-force evaluator.
#include <gtest/gtest.h>

#include <algorithm>

#include "graph/plan.hpp"
#include "graph/subsets.hpp"
#include "support/brute_force.hpp"
#include "support/project.hpp"
#include "support/random_deck.hpp"

namespace quarkloom::graph {
namespace {
using namespace support;

constexpr std::array rules{&Savings::sharing,        &Savings::spin_sums, &Savings::momentum_sums,
                           &Savings::meet_in_middle, &Savings::hoisting,  &Savings::symmetry,
                           &Savings::layouts};

/// All on, all off, each alone off and each alone on.
std::vector<Savings> combinations() {
  Savings none;
  for (auto const rule : rules) none.*rule = false;
  std::vector<Savings> all{{}, none};
  for (auto const rule : rules) {
    all.emplace_back().*rule = false;
    all.emplace_back(none).*rule = true;
  }
  return all;
}

void expect_agreement(Project const& project) {
  auto const expected = brute_force(project.deck(), project.data());
  int number = 0;
  for (auto const& savings : combinations()) {
    EXPECT_LT(relative_error(project.run({.savings = savings}).correlators, expected), rounding)
        << "combination " << number++;
  }
}

struct RandomOperators : testing::TestWithParam<unsigned> {};

TEST_P(RandomOperators, AgreeWithTheDefinitionUnderEverySaving) {
  auto const text = random_deck(GetParam());
  SCOPED_TRACE(text);
  expect_agreement(Project(text, {.vectors = GetParam() % 2 == 0 ? 4 : 3}, GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomOperators, testing::Range(100U, 130U));

constexpr auto one_pair = "{sources: [3], separations: [2]}";

TEST(Savings, MomentumSumsOfMesonsAgreeWithTheDefinition) {
  expect_agreement(Project(matrix_deck(
      {back_to_back("pip", "pip", "pip(0,0,0)"), "pip(0,0,0) * pip(0,0,0) * pip(0,0,0)"},
      one_pair)));
}

TEST(Savings, MomentumSumsOfBaryonsAgreeWithTheDefinition) {
  expect_agreement(Project(matrix_deck({"delta(0,0,0)", back_to_back("proton", "pip")}, one_pair),
                           {.vectors = 4}));
}

TEST(Savings, OneOrTwoVectorsAgreeWithTheDefinition) {
  for (int const vectors : {1, 2}) {
    expect_agreement(Project(matrix_deck({"rho(0,0,0)", back_to_back("pip", "pi0")}, one_pair),
                             {.vectors = vectors}));
    expect_agreement(Project(matrix_deck({"proton(0,0,0)"}, one_pair), {.vectors = vectors}));
  }
}

constexpr double n = 64;

Work work_of(std::vector<std::string> const& operators, Savings savings = {}) {
  auto const deck = parse_deck(matrix_deck(operators));
  return count_work(plan(expand(deck, savings.symmetry).expressions, n, savings));
}

Savings without(bool Savings::* rule) {
  Savings savings;
  savings.*rule = false;
  return savings;
}

TEST(Savings, SpinStaysOutOfTheProducts) {
  // One elemental times 16 blocks on each side; full spin matrices would take 128 n^3 or more.
  EXPECT_LT(work_of({"rho_D(0,0,1)"}).per_pair, 33 * n * n * n);
  // Upper components only: at most four blocks of the line appear.
  auto const deck = parse_deck(matrix_deck({"proton(0,0,0)"}));
  auto const dag = plan(expand(deck).expressions, n);
  EXPECT_EQ(std::ranges::count_if(dag.nodes, &Node::is_input), 4 + 2);
}

TEST(Savings, EachRuleSavesWork) {
  std::vector<std::string> const pions{
      back_to_back("pip", "pip", "pip(0,0,0)"),
      "(pip(0,1,1) * pip(0,-1,-1) + pip(1,0,1) * pip(-1,0,-1) + pip(1,1,0) * pip(-1,-1,0) + "
      "pip(0,1,-1) * pip(0,-1,1) + pip(1,0,-1) * pip(-1,0,1)) * pip(0,0,0)"};
  double const best = work_of(pions).per_pair;
  for (auto const rule : {&Savings::sharing, &Savings::meet_in_middle, &Savings::symmetry}) {
    EXPECT_GT(work_of(pions, without(rule)).per_pair, 1.2 * best);
  }
  std::vector const box{back_to_back("pip", "pim")};
  EXPECT_GT(work_of(box, without(&Savings::momentum_sums)).per_pair, 1.2 * work_of(box).per_pair);
  std::vector const nucleons{back_to_back("proton", "neutron")};
  EXPECT_GT(work_of(nucleons, without(&Savings::symmetry)).per_pair,
            1.5 * work_of(nucleons).per_pair);
}

TEST(Savings, WorkOnOneTimeSliceIsHoisted) {
  std::vector<std::string> const operators{"rho(0,0,0)",
                                           "pip(0,0,1) * pi0(0,0,-1) - pi0(0,0,1) * pip(0,0,-1)"};
  auto const hoisted = work_of(operators);
  EXPECT_GT(hoisted.per_source, 0);
  EXPECT_GT(hoisted.per_sink, 0);
  auto const flat = work_of(operators, without(&Savings::hoisting));
  EXPECT_EQ(flat.per_source + flat.per_sink, 0);
  EXPECT_LT(hoisted.per_pair, flat.per_pair);
}

TEST(Savings, LayoutsAvoidCopies) {
  auto const deck = parse_deck(matrix_deck({back_to_back("pip", "pip")}));
  auto const copies = [&](Savings savings) {
    return std::ranges::count_if(plan(expand(deck).expressions, n, savings).nodes,
                                 [](Node const& node) { return node.addends.size() == 1; });
  };
  EXPECT_LT(copies({}), copies(without(&Savings::layouts)));
}

TEST(Plan, WithoutSharingCostsEachDiagramInFull) {
  auto const one = parse_deck(matrix_deck({"rho_D(0,0,1)"}));
  auto const two = parse_deck(matrix_deck({"rho_D(0,0,1)", "rho_D(0,1,0)"}));
  EXPECT_EQ(multiply_adds_unshared(expand(two).expressions, n),
            4 * multiply_adds_unshared(expand(one).expressions, n));
  EXPECT_LT(count_work(plan(expand(two).expressions, n)).total(),
            0.6 * multiply_adds_unshared(expand(two).expressions, n));
}

TEST(Plan, RefusesANetworkThatNeedsTooManyIndices) {
  // Any two of its vertices leave four indices open.
  tensor::Network const tetrahedron{{3, 3, 3, 3},
                                    {},
                                    {{0, false, {0, 3}},
                                     {0, false, {1, 6}},
                                     {0, false, {2, 9}},
                                     {0, false, {4, 7}},
                                     {0, false, {5, 10}},
                                     {0, false, {8, 11}}}};
  EXPECT_EQ(find_subsets(tetrahedron, true, 4).back().slots, tensor::all_slots(tetrahedron));
  EXPECT_THROW((void)find_subsets(tetrahedron, true, 3), RankError);
}
}  // namespace
}  // namespace quarkloom::graph
