// A deck that adds to finished work computes only what is missing, and leaves the old bits.
#include <fmt/format.h>

#include <csignal>
#include <random>

#include "campaign/campaign.hpp"
#include "results/checkpoint.hpp"
#include "study/study.hpp"
#include "support/point_project.hpp"

namespace quarkloom::campaign::test::extension_tests {
namespace {
using namespace support;
using Edits = std::vector<std::array<std::string, 2>>;

std::string edited(std::string text, Edits const& edits) {
  for (auto const& [from, to] : edits) text = replaced(text, from, to);
  return text;
}

std::size_t position(auto const& list, auto const& item) {
  return std::ranges::find(list, item) - list.begin();
}

/// Every value of `earlier` must be in `grown`, bit for bit.
void expect_kept(results::Output const& earlier, results::Output const& grown) {
  auto const row_of = [&](std::size_t row) {
    bool const is_backward = row + earlier.backward_sources >= earlier.source_times.size();
    std::size_t const first = is_backward ? grown.source_times.size() - grown.backward_sources : 0;
    return first +
           position(std::span(grown.source_times).subspan(first), earlier.source_times[row]);
  };
  for (auto const& old : earlier.correlators) {
    auto const& now =
        *std::ranges::find(grown.correlators, old.name, &results::CorrelatorRecord::name);
    for (std::size_t k = 0; k < old.per_source.size(); ++k) {
      std::size_t const element = k / earlier.separations.size();
      std::size_t at = row_of(element / old.sources.size() / old.sinks.size());
      at = at * now.sinks.size() +
           position(now.sinks, old.sinks[element / old.sources.size() % old.sinks.size()]);
      at = at * now.sources.size() +
           position(now.sources, old.sources[element % old.sources.size()]);
      at = at * grown.separations.size() +
           position(grown.separations, earlier.separations[k % earlier.separations.size()]);
      ASSERT_EQ(now.per_source.at(at), old.per_source[k]);
      for (auto const& [label, values] : old.diagrams)
        ASSERT_EQ(now.diagrams.at(label).at(at), values[k]);
    }
  }
  for (auto const& op : earlier.operators) {
    for (std::size_t row = 0; row < op.at_source.size(); ++row)
      ASSERT_EQ(
          grown.operators[results::index_of(grown.operators, op.name)].at_source.at(row_of(row)),
          op.at_source[row]);
  }
}

TEST_F(Campaign, DoublingTheSourcesCostsOnlyTheNewPairs) {
  ASSERT_EQ(shell("$RUN").status, 0);
  double const flops = report()["flops"];
  auto const earlier = results::read_output(output(2));
  edit("sources: [0, 3]", "sources: [0, 1, 3, 2]");
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_EQ(report()["time_pairs"], all_pairs);
  EXPECT_EQ(report()["flops"], flops);
  expect_kept(earlier, results::read_output(output(2)));
  auto const grown = read_correlators(output(2));
  EXPECT_THAT(shell("$RUN").out, HasSubstr("finished already: 3"));
  ASSERT_EQ(shell("$RUN --overwrite").status, 0);
  EXPECT_LT(relative_error(grown, read_correlators(output(2))), rounding);
}

TEST(Extension, InAnyOrderOfStepsGivesTheWholeDecksResult) {
  std::string const whole = replaced(
      matrix_deck({"pi0(0,0,0) * pi0(0,0,0)", "meson(ubar, 1, u)(0,0,0)",
                   "pip(0,0,1) * pim(0,0,-1)", "proton(0,0,0)", "neutron(0,0,0)", "delta(0,0,0)"},
                  "{sources: [0, 3], backward: [1], separations: [2, -1, 1, 3]}"),
      "matrix: {operators: [O0, O1, O2, O3, O4, O5]}",
      "mesons: {operators: [O0, O1, O2], diagrams: true}\n  again: {operators: [O2]}\n  baryons: "
      "{average: [{operators: [O5, O3]}, {operators: [O5, O4]}]}");
  Project const project(whole);
  (void)project.run();
  auto const path = project.deck().output.at(1);
  auto const expected = results::read_output(path);
  Edits cuts{{"[0, 3]", "[3]"},
             {" backward: [1],", ""},
             {"[2, -1,", "[-1,"},
             {", 1, 3]", ", 1]"},
             {"O0, O1, O2]", "O0, O2]"},
             {", diagrams: true", ""},
             {"  again: {operators: [O2]}\n", ""},
             {"[O5, O3]}, {operators: [O5, ", "[O3]}, {operators: ["}};
  std::mt19937 engine(1);
  for (std::size_t const step : {1, 2, 4}) {
    std::ranges::shuffle(cuts, engine);
    std::filesystem::remove(path);
    std::optional<results::Output> earlier;
    for (std::size_t undone = 0; undone <= cuts.size(); undone += step) {
      write_text(project.deck().path,
                 edited(whole, {cuts.begin() + std::ptrdiff_t(undone), cuts.end()}));
      auto const outcome = run_program({"run", project.deck().path, "--threads", "1"});
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      auto const grown = results::read_output(path);
      if (earlier) expect_kept(*earlier, grown);
      earlier = grown;
    }
    EXPECT_EQ(earlier->identity, expected.identity);
    EXPECT_EQ(earlier->fingerprints.size(), expected.fingerprints.size());
    for (std::size_t k = 0; k < expected.correlators.size(); ++k) {
      EXPECT_LT(
          relative_error(earlier->correlators[k].per_source, expected.correlators[k].per_source),
          rounding);
      EXPECT_LT(relative_error(earlier->correlators[k].diagrams, expected.correlators[k].diagrams),
                rounding);
    }
    for (std::size_t k = 0; k < expected.operators.size(); ++k)
      EXPECT_LT(relative_error(earlier->operators[k].at_sink, expected.operators[k].at_sink),
                rounding);
  }
}

TEST_F(Campaign, NewElementsAreComputedAloneAndKnownOnesAreCopied) {
  ASSERT_EQ(shell("$RUN").status, 0);
  double const flops = report()["flops"];
  edit("correlators:\n", "correlators:\n  corner: {sink: [O1], source: [O0]}\n");
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_EQ(report()["flops"], 0);
  EXPECT_EQ(read_correlators(output(3)).size(), 2);
  edit("correlators:\n", "  pion: pip(0,0,-1)\ncorrelators:\n  pion: {operators: [pion]}\n");
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_GT(report()["flops"], 0);
  EXPECT_LT(report()["flops"], flops / 10);
}

TEST_F(Campaign, ConfigurationsThatLackDifferentThingsGrowTogetherOnRanks) {
  std::string const whole = text;
  for (auto const& [config, cuts] : {std::pair{1, Edits{{"[O0, O1]", "[O0]"}}},
                                     {2, Edits{{"[O0, O1]", "[O1]"}, {"[0, 3]", "[3]"}}}}) {
    write_text(project.deck().path, edited(whole, cuts));
    ASSERT_EQ(shell(fmt::format("$RUN --configs {}", config)).status, 0);
  }
  write_text(project.deck().path, whole);
  auto const outcome = shell(comm::has_mpi() ? "$MPIRUN 3 $RUN" : "$RUN");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_complete();
}

TEST_F(Campaign, NothingIsAddedToOutputsOfOtherInputsOrOperators) {
  ASSERT_EQ(shell("$RUN").status, 0);
  auto const bytes = read_text(output(1));
  edit("sources: [0, 3]", "sources: [0, 3, 1]");
  std::string const grown = text;
  for (auto const& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {"delta(0,0,0)", "-delta(0,0,0)", "the operator O0"},
           {"[0, 3, 1]", "[3, 0, 1]", "the source times"},
           {"sources:", "backward:", "the source times"},
           {"[O0, O1]", "[O1]", "the correlator matrix"},
           {"{operators: [O0, O1]}", "{average: [{operators: [O0, O1]}, {operators: [O1, O0]}]}",
            "the correlator matrix"}}) {
    write_text(project.deck().path, replaced(grown, from, to));
    EXPECT_THAT(shell("$RUN").err, HasSubstr("differs in " + words));
  }
  write_text(project.deck().path, grown);
  write_inputs(1, data_of(7));
  EXPECT_THAT(shell("$RUN").err, HasSubstr("differs in the perambulators"));
  EXPECT_EQ(read_text(output(1)), bytes);
}

TEST_F(Campaign, ASecondStreamNamesTheFirstWithoutItsInputs) {
  ASSERT_EQ(shell("$RUN && rm light_2.h5").status, 0);
  auto const earlier = results::read_output(output(2));
  edit("configs: [1, 2, 3]", "streams: {light: [1, 2, 3]}");
  edit("\"light_", "\"{stream}_");
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_EQ(report()["flops"], 0);
  EXPECT_EQ(results::read_output(output(2)).config, Config(2, "light"));
  expect_kept(earlier, results::read_output(output(2)));
  EXPECT_THAT(shell("$RUN").out, HasSubstr("finished already: 3"));
}

TEST_F(Campaign, ARefusalNamesWhatWasDroppedAndCorrelatorsMayMove) {
  edit("correlators:\n", "correlators:\n  corner: {sink: [O1], source: [O0]}\n");
  ASSERT_EQ(shell("$RUN").status, 0);
  edit("corner: {sink: [O1], source: [O0]}", "other: {operators: [O1]}");
  EXPECT_THAT(shell("$RUN").err, HasSubstr("differs in the correlator corner\n"));
  edit("matrix: {operators: [O0, O1]}",
       "matrix: {operators: [O0, O1]}\n  corner: {sink: [O1], source: [O0]}");
  EXPECT_EQ(shell("$RUN").status, 0);
}

TEST(Extension, OnePointFunctionsAreStoredWhateverTheOrderOfTheirDefinitions) {
  auto const text = matrix_deck({"pi0(0,0,0) * pi0(0,0,0)", "meson(ubar, 1, u)(0,0,0)"},
                                "{sources: [0], separations: [1]}");
  auto const positions = [](std::string const& deck) {
    Project const project(deck);
    study::Study const study(project.deck().path, {});
    std::map<std::string, std::size_t> by_name;
    for (auto const& [index, position] : study.quantities().at_sink)
      by_name[study.deck().operators[index].name] = position;
    return by_name;
  };
  EXPECT_EQ(positions(text).size(), 2);
  EXPECT_EQ(
      positions(edited(text, {{"  O0:", "  first:"}, {"  O1:", "  O0:"}, {"  first:", "  O1:"}})),
      positions(text));
}

TEST(Extension, WorksForPointToAllDataToo) {
  auto const whole = point_deck({"proton(1,0,0)", "delta(0,0,0)"});
  PointProject const project(whole, {{3, 1, 2, 4}, {2, 0, 1, 2}});
  auto const expected = project.run().correlators;
  write_text(project.path("deck.yaml"),
             edited(whole, {{"[O0, O1]", "[O1]"}, {"[1, 2, -3]", "[2]"}}));
  (void)project.run();
  auto const earlier = results::read_output(project.path("out/correlators_1.h5"));
  write_text(project.path("deck.yaml"), whole);
  ASSERT_EQ(run_program({"run", project.path("deck.yaml")}).status, 0);
  expect_kept(earlier, results::read_output(project.path("out/correlators_1.h5")));
  EXPECT_LT(relative_error(read_correlators(project.path("out/correlators_1.h5")), expected),
            rounding);
}

TEST_F(LongCampaign, KillsWhileItGrowsLoseNothingButTime) {
  std::string const whole = text;
  write_text(project.deck().path,
             edited(whole, {{"[O0, O1, O2]", "[O0, O2]"}, {"[0, 2, 4, 5]", "[2, 5]"}}));
  ASSERT_EQ(shell("$RUN").status, 0);
  auto const earlier = results::read_output(output(2));
  write_text(project.deck().path, whole);
  std::mt19937 engine(2);
  int kills = 0;
  for (int status = -1; status != 0; ++kills) {
    status = shell(fmt::format("$RUN --checkpoint 0 & sleep {:.3f}; kill -KILL $!; wait $!",
                               0.001 * (engine() % (100 + 15 * kills))))
                 .status;
    ASSERT_TRUE(status == 0 || status == 128 + SIGKILL) << status;
    expect_kept(earlier, results::read_output(output(2)));
  }
  EXPECT_GT(kills, 1);
  expect_complete();
}

TEST_F(LongCampaign, TheEarlierDeckLeavesTheCheckpointsOfAnExtension) {
  std::string const whole = text;
  edit("[0, 2, 4, 5]", "[2]");
  ASSERT_EQ(shell("$RUN --configs 1").status, 0);
  write_text(project.deck().path, whole);
  ASSERT_EQ(
      shell("$RUN --configs 1 --checkpoint 0 & await_checkpoint; kill -TERM $!; wait $!").status,
      75);
  auto const checkpoints = results::list_checkpoints(output(1));
  write_text(project.deck().path, text);
  EXPECT_EQ(shell("$RUN --configs 1").status, 0);
  EXPECT_EQ(results::list_checkpoints(output(1)), checkpoints);
}
}  // namespace
}  // namespace quarkloom::campaign::test::extension_tests
