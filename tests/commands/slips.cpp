// A tired user's slips, and estimates before there are any data.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/point_project.hpp"
#include "support/program.hpp"

namespace quarkloom::support::slips_tests {
namespace {
namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

TEST(Slips, MistypedCommandsAndOptionsGetASuggestion) {
  for (auto const& [words, meant] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"rnu", "deck.yaml"}, "run"},
           {{"analyse"}, "analyze"},
           {{"help", "colect"}, "collect"},
           {{"--verison"}, "--version"},
           {{"run", "--memroy", "8G", "deck.yaml"}, "--memory"},
           {{"run", "deck.yaml", "--wall=1h"}, "--walltime"},
           {{"collect", "out", "--ouput", "e.h5"}, "--output"}}) {
    auto const outcome = run_program(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("did you mean \"" + meant + '"'));
  }
}

TEST(Slips, EachHelpEndsWithAnExample) {
  for (std::string const command :
       {"run", "plan", "inspect", "collect", "analyze", "elementals", "operators", "sample"}) {
    auto const help = run_program({"help", command});
    EXPECT_EQ(help.status, 0);
    EXPECT_EQ(help.out, run_program({command, "--help"}).out);
    EXPECT_THAT(help.out,
                testing::ContainsRegex("Example:\\s+quarkloom " + command + " [^\n]+\\s*$"));
  }
  EXPECT_EQ(run_program({"help"}).out, run_program({"--help"}).out);
}

TEST(Slips, MomentaThatCannotMatchAndShellVariablesGetAWarning) {
  auto const deck = matrix_deck({"pip(0,0,1)", "pip(0,0,-1)", "pip(0,0,1) + pip(0,0,-1)"});
  Project const project(replaced(deck, "out/", "$SCRATCH/"));
  for (auto const* verb : {"plan", "run"}) {
    auto const outcome = run_program({verb, project.deck().path});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("the sink O0 has the momentum (0,0,1), but the source O1 "
                                       "has (0,0,-1), so that element, like 1 more,"));
    EXPECT_THAT(outcome.err, HasSubstr("warning: $SCRATCH in the path"));
  }
  write_text(project.deck().path,
             replaced(replaced(deck, "sources:", "backward:"), "\"light_{cfg}.h5\"",
                      "~/light.h5, g5_hermitian: false"));
  EXPECT_THAT(run_program({"run", project.deck().path}).err,
              testing::AllOf(HasSubstr("warning: ~ in the path"), HasSubstr("may be no symmetry")));
}

TEST(Slips, OneFaultIsReportedOnceForAllConfigurations) {
  auto const deck = replaced(matrix_deck({"pip(0,0,0)"}), "[1]", "{first: 1, last: 12}");
  Project const project(deck);
  auto const errors = [&](std::vector<std::string> words) {
    words.insert(words.begin() + 1, project.deck().path);
    auto const outcome = run_program(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.err.find("fix:"), outcome.err.rfind("fix:")) << outcome.err;
    return outcome.err;
  };
  for (int config = 1; config <= 12; ++config) {
    Data data = random_inputs(project.deck(), {}, config);
    data.quarks.at("light")[0][0][1] += config;
    project.replace_inputs(data, config);
  }
  EXPECT_THAT(errors({"run"}), HasSubstr("g5-hermiticity"));
  write_text(project.deck().path,
             replaced(replaced(deck, "light_{cfg}", "ligth_{cfg:03d}"), "first: 1", "first: 2"));
  for (auto const* verb : {"plan", "run"})
    EXPECT_THAT(errors({verb}), HasSubstr("likewise in the configurations 3 to 12"));
}

TEST(Estimate, WithoutInputsIsThePlanWithThem) {
  auto const deck =
      replaced(matrix_deck({"delta(0,0,0)", "proton(0,0,1) * pip(0,0,-1)"},
                           "{sources: [0, 1, 2, 3], separations: {first: 0, last: 3}}"),
               "[1]", "[1, 2]");
  Project const project(deck, {.vectors = 12});
  auto const planned = project.plan({.threads = 1});
  auto const measured = project.run().report;
  double const written = 2.0 * fs::file_size(project.deck().output.at(1));
  double const read = 2.0 * (fs::file_size(project.path("light_1.h5")) +
                             fs::file_size(project.path("elementals_1.h5")));
  TemporaryFolder const empty;
  write_text(empty / "deck.yaml", replaced(deck, "sources:", "offsets: later.txt, sources:"));
  auto const outcome = run_program({"plan", empty / "deck.yaml", "--nt", "4", "--vectors", "12",
                                    "--rate", "2 GFLOP/s", "--report", empty / "r.json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("at 2 GFLOP/s"));
  auto const report = nlohmann::json::parse(read_text(empty / "r.json"));
  EXPECT_EQ(report["flops"], 8 * planned.statistics.multiply_adds);
  EXPECT_EQ(report["time_pairs"], measured.time_pairs);
  EXPECT_EQ(report["peak_bytes"], planned.statistics.traffic.peak_bytes);
  EXPECT_NEAR(report["node_hours"].get<double>() * 3600 * 2e9 / report["flops"].get<double>(), 1,
              1e-12);
  EXPECT_NEAR(report["input_bytes"].get<double>() / read, 1, 0.05);
  EXPECT_NEAR(report["output_bytes"].get<double>() / written, 1, 0.5);
}

TEST(Estimate, SaysWhatItLacks) {
  TemporaryFolder const folder;
  auto const plan = [&](std::string const& deck, std::vector<std::string> options) {
    write_text(folder / "deck.yaml", deck);
    options.insert(options.begin(), {"plan", folder / "deck.yaml"});
    auto const outcome = run_program(options);
    return outcome.err + outcome.out;
  };
  auto const deck = matrix_deck({"pip(0,0,0)"});
  EXPECT_THAT(plan(deck, {"--nt", "8"}), HasSubstr("--vectors: error"));
  EXPECT_THAT(plan(deck, {"--vectors", "8"}), HasSubstr("--nt"));
  EXPECT_THAT(plan(deck + "vectors: 9", {"--nt", "8", "--vectors", "8"}),
              HasSubstr("fewer than the deck uses"));
  EXPECT_THAT(plan(deck, {"--nt", "2", "--vectors", "8"}), HasSubstr("too long: 2"));
  EXPECT_THAT(plan(deck, {"--nt", "8", "--vectors", "8", "--rate", "2"}),
              HasSubstr("such as 500G"));
  EXPECT_THAT(plan(replaced(deck, "[0, 1]", "stored"), {"--nt", "8", "--vectors", "8"}),
              HasSubstr("list as many"));
  // Far more than this machine has.
  EXPECT_THAT(plan(deck, {"--nt", "8", "--vectors", "40000"}),
              testing::AllOf(HasSubstr("node-hours"), Not(HasSubstr("slices"))));
  auto const point = point_deck({"pip(0,0,0)"});
  EXPECT_THAT(plan(point, {"--nt", "8"}), HasSubstr("--extent: error"));
  EXPECT_THAT(plan(point, {"--nt", "8", "--extent", "4,4"}), HasSubstr("32,32,64"));
  EXPECT_THAT(plan(point, {"--nt", "3", "--extent", "4"}), HasSubstr("too long"));
  EXPECT_THAT(plan(point, {"--nt", "8", "--extent", "16"}), HasSubstr("72 MiB or more"));
}
}  // namespace
}  // namespace quarkloom::support::slips_tests
