// Every rule of the planner, on and off, against the brute-force evaluator.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>

#include "graph/costs.hpp"
#include "graph/plan.hpp"
#include "graph/subsets.hpp"
#include "schedule/schedule.hpp"
#include "support/brute_force.hpp"
#include "support/project.hpp"
#include "support/random_deck.hpp"

namespace quarkloom::graph::savings_tests {
namespace {
using namespace support;

constexpr std::array rules{&Savings::sharing,       &Savings::projection,     &Savings::spin_sums,
                           &Savings::momentum_sums, &Savings::meet_in_middle, &Savings::hoisting,
                           &Savings::symmetry,      &Savings::layouts,        &Savings::fusion,
                           &Savings::trace_tables,  &Savings::joint_spins,    &Savings::joint_sums};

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

/// With several `parts`, only all on, all off and one part of the other combinations.
void expect_agreement(Project const& project, unsigned parts = 1, unsigned part = 0) {
  auto const expected = brute_force(project.deck(), project.data());
  auto const all = combinations();
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (k >= 2 && k % parts != part) continue;
    EXPECT_LT(relative_error(project.run({.savings = all[k]}).correlators, expected), rounding)
        << "combination " << k;
  }
}

struct RandomOperators : testing::TestWithParam<unsigned> {};

TEST_P(RandomOperators, AgreeWithTheDefinitionUnderEverySaving) {
  auto const text = random_deck(GetParam());
  SCOPED_TRACE(text);
  expect_agreement(Project(text, {.vectors = GetParam() % 2 == 0 ? 4 : 3}, GetParam()), 3,
                   GetParam() % 3);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomOperators, testing::Range(100U, 130U));

struct RandomDerivatives : testing::TestWithParam<unsigned> {};

TEST_P(RandomDerivatives, AgreeWithTheDefinitionUnderEverySaving) {
  auto const text = random_deck(GetParam(), Shape{}.nt, true);
  SCOPED_TRACE(text);
  expect_agreement(Project(text, {.declares_derivatives = true}, GetParam()), 6, GetParam() % 6);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomDerivatives, testing::Range(200U, 224U));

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

/// As many operators as the shell has momenta, each a sum over all of them, as its irreps and rows
/// are.
std::vector<std::string> every_combination(std::string const& first, std::string const& second,
                                           int size = 1) {
  std::vector<std::string> operators(6);
  for (int k = 0; k < 36; ++k) {
    std::array<int, 3> p{};
    p.at(k % 6 / 2) = k % 2 == 0 ? size : -size;
    operators[k / 6] +=
        fmt::format("{}(1 + {}*i) * {}({},{},{}) * {}({},{},{})", k % 6 == 0 ? "" : " + ",
                    k * k % 7 + k / 6, first, p[0], p[1], p[2], second, -p[0], -p[1], -p[2]);
  }
  return operators;
}

TEST(Savings, WholeShellsAgreeWithTheDefinition) {
  expect_agreement(Project(matrix_deck(every_combination("pip", "pi0"), one_pair)));
}

TEST(Savings, ThreeBaryonsAgreeWithAllTheirPairings) {
  Project const project(matrix_deck({"proton(0,0,1) * proton(0,0,-1) * neutron(0,0,0)"}, one_pair),
                        {.vectors = 4});
  auto const by_line_counts = project.run();
  auto const by_pairings = project.run({.savings = {.symmetry = false}});
  EXPECT_EQ(by_pairings.report.diagrams, 2880);
  EXPECT_LT(relative_error(by_line_counts.correlators, by_pairings.correlators), rounding);
}

TEST(Savings, OneOrTwoVectorsAgreeWithTheDefinition) {
  for (int const vectors : {1, 2}) {
    expect_agreement(Project(matrix_deck({"rho(0,0,0)", back_to_back("pip", "pi0")}, one_pair),
                             {.vectors = vectors}));
    expect_agreement(Project(matrix_deck({"proton(0,0,0)"}, one_pair), {.vectors = vectors}));
  }
}

constexpr std::size_t n = 64;

Work work_of(std::vector<std::string> const& operators, Savings savings = {}) {
  return count_work(dag_of(operators, n, savings));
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
  std::size_t blocks = 0;
  for (auto const& node : dag_of({"proton(0,0,0)"}, n).nodes)
    blocks += node.is_input() * node.members;
  EXPECT_EQ(blocks, 4 + 2);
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

std::size_t count_addends(Dag const& dag) {
  std::size_t count = 0;
  for (auto const& node : dag.nodes) count += count_terms(dag, node).addends;
  return count;
}

TEST(Savings, LayoutsAvoidCopies) {
  std::vector const pions{back_to_back("pip", "pip")};
  EXPECT_LT(count_addends(dag_of(pions, n)),
            count_addends(dag_of(pions, n, without(&Savings::layouts))));
}

TEST(Savings, FusionSavesPassesOverMemory) {
  std::vector<std::string> const operators{"proton(0,0,0) * neutron(0,0,0)",
                                           back_to_back("proton", "neutron")};
  EXPECT_LT(cost_of(dag_of(operators, 48)),
            cost_of(dag_of(operators, 48, without(&Savings::fusion))));
}

TEST(Savings, ProjectionSharesTheAmplitudesOfAShell) {
  auto const terms = [](Savings savings) {
    std::size_t count = 0;
    for (auto const& value : dag_of(every_combination("pip", "pip"), n, savings).values)
      count += value.traces.size();
    return count;
  };
  EXPECT_LT(4 * terms({}), terms(without(&Savings::projection)));
}

TEST(Savings, AFewSumsOfManyMomentaAreTakenFirst) {
  std::vector<std::string> operators(5, "proton(0,0,0)");
  for (int k = 0; k < 5 * 26; ++k)
    operators[k % 5] += fmt::format(" + (1 + {}*i) * proton(0,1,{})", k * k % 17, k / 5);
  EXPECT_LT(work_of(operators).per_pair, 6 * work_of({"proton(0,0,0)"}).per_pair);
}

TEST(Savings, SpinTablesThatDifferMuchArePlannedApart) {
  auto const deck =
      parse_deck(replaced(matrix_deck({"p(0,0,0) * n(0,0,0)", "p(0,0,1) * n(0,0,-1)"}), "  rho: ",
                          "  p: baryon(u, C*g5, d, u, spin=0, elemental=D1)\n"
                          "  n: baryon(u, C*g5, d, d, spin=0, elemental=D1)\n  rho: "));
  auto const expressions = expand(deck).expressions;
  std::size_t const vectors = 24;
  EXPECT_LE(cost_of(plan(expressions, {&vectors, 1})),
            cost_of(plan(expressions, {&vectors, 1}, without(&Savings::joint_spins))));
}

TEST(Savings, TracesFormTables) {
  auto const tables = [](Savings savings) {
    return schedule::TraceTables(dag_of(every_combination("pip", "rho_D"), n, savings),
                                 schedule::unlimited)
        .all.size();
  };
  EXPECT_LT(4 * tables({}), tables(without(&Savings::trace_tables)));
}

TEST(Plan, WithoutSharingCostsEachDiagramInFull) {
  auto const unshared = [](std::vector<std::string> const& operators) {
    return multiply_adds_unshared(expand(parse_deck(matrix_deck(operators))).expressions, {&n, 1});
  };
  std::vector<std::string> const two{"rho_D(0,0,1)", "rho_D(0,1,0)"};
  EXPECT_EQ(unshared(two), 4 * unshared({"rho_D(0,0,1)"}));
  EXPECT_LT(work_of(two).total(), 0.6 * unshared(two));
}

TEST(Plan, TablesOfDifferentMomentaShareTheirCouplings) {
  auto operators = every_combination("proton", "neutron");
  for (auto const& op : every_combination("proton", "neutron", 2)) operators.push_back(op);
  auto const dag = dag_of(operators, n);
  EXPECT_LT(5 * dag.couplings.size(), dag.nodes.size());
}

/// Two pions at rest and one of many elementals.
std::string many_momenta(int terms) {
  std::string sum = "pip(0,0,0) * pip(0,0,0) * pip(0,0,0)";
  for (int k = 0; k < terms; ++k)
    sum += fmt::format(" + rho_D({},{},0) * pip(0,0,0) * pip(0,0,0)", k % 200, k / 200);
  return sum;
}

TEST(Plan, RefusesTooManyMomentaAtOnce) {
  EXPECT_THAT([&] { (void)dag_of({many_momenta(3500)}, n); },
              testing::ThrowsMessage<SizeError>(testing::HasSubstr("diagrams")));
}

TEST(Plan, RefusesTooManyAmplitudes) {
  auto expressions = expand(parse_deck(matrix_deck({many_momenta(1000)}))).expressions;
  expressions.matrices.resize(101, tensor::Matrix(expressions.matrices.front()));
  EXPECT_THAT([&] { (void)plan(expressions, {&n, 1}, {.momentum_sums = false}); },
              testing::ThrowsMessage<SizeError>(testing::HasSubstr("amplitudes")));
}

TEST(Plan, RefusesWhatTheFreeMemoryCannotHold) {
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  rlimit const limited{std::size_t{3} << 30U, before.rlim_max};
  setrlimit(RLIMIT_AS, &limited);
  EXPECT_THAT([] { check_size(9e7, "diagrams"); },
              testing::ThrowsMessage<SizeError>(testing::HasSubstr("free memory")));
  setrlimit(RLIMIT_AS, &before);
}

TEST(Plan, RefusesANetworkThatNeedsTooManyIndices) {
  // Any two of its vertices leave four indices open.
  tensor::Network const tetrahedron{{3, 3, 3, 3},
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
}  // namespace quarkloom::graph::savings_tests
