// Decks that include generated files, and what `plan` says that they need.
#include <gmock/gmock.h>

#include "operators/generated.hpp"
#include "results/output.hpp"
#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::operators::operators_include_tests {
namespace {
using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;

class Include : public testing::Test {
 protected:
  TemporaryFolder folder;
  std::string text = R"(configs: [1]
quarks:
  light: {flavors: [u, d], perambulators: light.h5}
  strange: {flavors: [s], perambulators: strange.h5}
elementals: elementals.h5
include: [rest.yaml, empty.yaml, moving.yaml]
hadrons: {pip: 'meson( dbar, g5, u )'}
operators: {own: 2 * T1u_I1_P000_rho_1}
correlators:
  rest: {operators: [own, T1u_I1_P000_*]}
  moving: {operators: [A1_*]}
time: {sources: [0], separations: [1]}
output: out.h5
)";

  void SetUp() override {
    write_text(folder / "rest.yaml",
               printed({.products = {"rho", "pi,pi"}, .twice_isospin = 2, .irrep = "T1u"}));
    write_text(folder / "empty.yaml", printed({.products = {"pi"}, .irrep = "A1g"}));
    write_text(
        folder / "moving.yaml",
        printed({.products = {"pi,pi"}, .twice_isospin = 2, .momentum = {0, 0, 1}, .irrep = "A1"}));
  }
  [[nodiscard]] Outcome run(std::string const& deck,
                            std::vector<std::string> arguments = {"plan"}) const {
    write_text(folder / "deck.yaml", deck);
    arguments.push_back(folder / "deck.yaml");
    return run_program(arguments);
  }
  void expect_fault(std::string const& from, std::string const& to,
                    std::string const& words) const {
    auto const outcome = run(replaced(text, from, to));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(outcome.out, "");
  }
};

TEST_F(Include, PlanListsTheDataBeforeTheyExist) {
  auto const outcome = run(text);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out,
            "Elementals\n  meson local, with p^2 up to 1\n    (0,0,0)\n"
            "    (-1,0,0), (0,0,1), (1,0,0)\nPerambulators\n"
            "  light: from the source times and from every sink time\n  strange: not needed\n");
}

TEST_F(Include, ARunRecordsAndWatchesWhatWasIncluded) {
  write_text(folder / "deck.yaml", text);
  auto const deck = load_deck(folder / "deck.yaml");
  write_inputs(deck, random_inputs(deck, {}, 1), 1);
  ASSERT_EQ(run(text, {"run"}).status, 0);
  auto const output = results::read_output(folder / "out.h5");
  EXPECT_THAT(output.correlators.front().sinks,
              ElementsAre("own", "T1u_I1_P000_rho_1", "T1u_I1_P000_pi_pi_1"));
  EXPECT_THAT(output.deck_text, HasSubstr("#   rhop_x: meson(dbar,g1,u)"));
  EXPECT_THAT(output.deck_text, HasSubstr("#   T1u_I1_P000_rho_1: rhop_x(0,0,0)"));
  EXPECT_THAT(output.deck_text, testing::Not(HasSubstr("#   T1u_I1_P000_pi_pi_1")));
  EXPECT_THAT(run(text, {"plan", "--report", folder / "rest.yaml"}).err,
              HasSubstr("one of its inputs"));

  write_text(folder / "rest.yaml", replaced(read_text(folder / "rest.yaml"), "g1", "g2"));
  EXPECT_THAT(run(text, {"run"}).err, HasSubstr("the operator T1u_I1_P000_rho_1"));
}

TEST_F(Include, FaultsNameTheirFile) {
  expect_fault("moving.yaml", "absent.yaml", "deck.yaml:6: error: cannot read \"absent.yaml\"");
  expect_fault("[rest.yaml, empty.yaml, moving.yaml]", "{a: b}", "deck.yaml:6");
  expect_fault("g5, u )", "g1, u)",
               "\"pip\" is defined differently at " + (folder / "rest.yaml:3").string());
  expect_fault("A1_*", "B1_*", "no operator matches");
  expect_fault("[own,", "[T1u_I1_P000_rho_1,", "deck.yaml:10");
  expect_fault("out.h5", "rest.yaml", "the included file");
  expect_fault("moving.yaml", "deck.yaml", "an included file");
  for (auto const& [content, words] :
       {std::pair<std::string, std::string>{"operators: {x: nothing}",
                                            "other.yaml:1: error: unknown name"},
        {printed({.products = {"pi"}}), "other.yaml:1: error: an included file should hold"},
        {std::string(16 << 20, '#'), "larger than the limit"}}) {
    write_text(folder / "other.yaml", content);
    expect_fault("empty.yaml", "other.yaml", words);
  }
}
}  // namespace
}  // namespace quarkloom::operators::operators_include_tests
