// The program as a user meets it: statuses, messages and files.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "results/output.hpp"
#include "study/config_inputs.hpp"
#include "study/study_inputs.hpp"
#include "support/brute_force.hpp"
#include "support/program.hpp"
#include "support/project.hpp"

namespace quarkloom::commands::command_line_tests {
namespace {
using namespace support;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

struct CommandLine : testing::Test {
  std::string text =
      replaced(matrix_deck({"rho(0,0,0)", "pip(0,0,1) * pi0(0,0,-1) - pi0(0,0,1) * pip(0,0,-1)"}),
               "configs: [1]", "configs: [1, 2]");
  Project project{text};
  fs::path deck = project.deck().path;
  fs::path output = project.deck().output.at(1);

  void edit(std::string const& from, std::string const& to) {
    support::write_text(deck, text = replaced(text, from, to));
  }

  /// The message of a run that must be refused without any output.
  [[nodiscard]] std::string refusal(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), {"run", deck});
    auto const outcome = run_program(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_FALSE(fs::exists(output.parent_path()));
    return outcome.err;
  }
};

TEST_F(CommandLine, RunWritesEveryConfigurationAndNothingElse) {
  auto const outcome = run_program({"run", deck});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("correlators_1.h5 and 1 more"));
  EXPECT_EQ(std::distance(fs::directory_iterator(output.parent_path()), {}), 2);
  auto const second = project.deck().output.at(2);
  EXPECT_LT(relative_error(read_correlators(second), brute_force(project.deck(), project.data())),
            rounding);
  auto const record = results::read_output(second);
  EXPECT_EQ(record.config, 2);
  EXPECT_EQ(record.deck_text, text);
  EXPECT_EQ(record.inputs.size(), 2);
  EXPECT_EQ(record.operators.at(1).hadron_content.size(), 2);
}

TEST_F(CommandLine, AFileInTheOutputsPlaceIsKept) {
  fs::create_directories(output.parent_path());
  support::write_text(output, "precious");
  auto const outcome = run_program({"run", deck});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--overwrite"));
  EXPECT_EQ(run_program({"run", deck, "--overwrite"}).status, 2);
  EXPECT_EQ(read_text(output), "precious");
  support::write_text(output, "");
  EXPECT_EQ(run_program({"run", deck, "--overwrite"}).status, 0);
  EXPECT_EQ(results::read_output(output).config, 1);
}

TEST_F(CommandLine, PlanPredictsTheReportOfTheRunAndWritesNoOutput) {
  auto const report = [&](char const* command) {
    auto const path = project.path("reports/report.json");
    EXPECT_EQ(run_program({command, deck, "--report", path, "--memory", "8KiB"}).status, 0);
    return nlohmann::json::parse(read_text(path));
  };
  auto const planned = report("plan");
  EXPECT_FALSE(fs::exists(output.parent_path()));
  auto const measured = report("run");
  for (auto const* key :
       {"diagrams", "flops", "peak_bytes", "evictions", "bytes_to_device", "bytes_to_host"}) {
    EXPECT_EQ(planned.at(key), measured.at(key)) << key;
    EXPECT_GT(measured.at(key), 0) << key;
  }
  EXPECT_GT(planned.at("flops_without_sharing"), planned.at("flops"));
  EXPECT_FALSE(planned.contains("seconds"));
  EXPECT_TRUE(measured.contains("seconds"));
}

TEST_F(CommandLine, PlanDrawsTheDiagramsAndTheGraph) {
  auto const outcome = run_program(
      {"plan", deck, "--diagrams", project.path("d.dot"), "--graph", project.path("g.dot")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("matrix: 2 x 2"));
  EXPECT_THAT(outcome.out, HasSubstr("without sharing"));
  EXPECT_THAT(read_text(project.path("d.dot")), HasSubstr("label=\"O1 from O0"));
  EXPECT_THAT(read_text(project.path("g.dot")), HasSubstr("product"));
}

TEST_F(CommandLine, FaultsOfDeckAndFilesAreReportedTogether) {
  edit("rho(0,0,0)", "rho(0,2,0)");
  edit("  pim:", "  odd: meson(dbar, g6, u)\n  pim:");
  edit("output:", "colour: red\noutput:");
  fs::remove(project.deck().quarks[0].perambulators.at(2));
  auto const message = refusal();
  for (auto const* part : {"p_0_2_0", "deck.yaml:7", "g6", "colour", "light_2.h5"})
    EXPECT_THAT(message, HasSubstr(part));
}

TEST_F(CommandLine, ConfigurationsOfDifferentSizesAreRefused) {
  project.replace_inputs(random_inputs(project.deck(), {.vectors = 4}, 1), 2);
  auto const outcome = run_program({"run", deck});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("configuration 2 has 4 vectors, but others have 3"));
  EXPECT_TRUE(fs::exists(output));
  EXPECT_FALSE(fs::exists(project.deck().output.at(2)));
}

TEST_F(CommandLine, ANanStopsTheRunButNotThePlan) {
  Data data = project.data();
  data.quarks.at("light")[3][1][5] = std::nan("");
  project.replace_inputs(data, 1);
  EXPECT_EQ(run_program({"plan", deck}).status, 0);
  EXPECT_THAT(refusal({"--configs", "1"}), HasSubstr("t0_1"));
}

TEST_F(CommandLine, DataWithoutG5HermiticityAreRefused) {
  Data data = project.data();
  data.quarks.at("light")[0][0][1] += 0.5;
  project.replace_inputs(data, 1);
  EXPECT_THAT(refusal({"--configs", "1"}), HasSubstr("g5_hermitian"));
}

TEST_F(CommandLine, ATruncatedFileIsRefused) {
  auto const path = project.deck().elementals.at(2);
  fs::resize_file(path, fs::file_size(path) / 2);
  EXPECT_THAT(refusal({"--configs", "2"}), HasSubstr("elementals_2.h5"));
}

TEST_F(CommandLine, TooManyWickTermsAreRefusedAtTheCorrelator) {
  edit("rho(0,0,0)",
       "pip(0,0,0)*pip(0,0,0)*pip(0,0,0)*pip(0,0,0)*pip(0,0,0)*pip(0,0,0)*pip(0,0,0)");
  EXPECT_THAT(refusal(), HasSubstr("deck.yaml:18: error: the correlators need more than"));
}

TEST_F(CommandLine, AnOutputThatIsTooLargeIsRefused) {
  edit("{sources: [0, 1], separations: [1, 2]}",
       "{sources: {first: 0, last: 20000}, separations: {first: 0, last: 20000}}");
  EXPECT_THAT(refusal(), HasSubstr("values in one output"));
}

TEST_F(CommandLine, BadOptionsAreBadInput) {
  EXPECT_THAT(refusal({"--memory", "lots"}), HasSubstr("cannot read 'lots'"));
  EXPECT_THAT(refusal({"--memory", "10"}), HasSubstr("this run needs"));
  EXPECT_THAT(refusal({"--policy", "random"}), HasSubstr("lookahead"));
  EXPECT_THAT(refusal({"--threads", "0"}), HasSubstr("--threads"));
  EXPECT_THAT(refusal({"--unknown"}), HasSubstr("--unknown"));
  EXPECT_EQ(run_program({}).status, 2);
  EXPECT_THAT(run_program({"rnu", deck}).err, HasSubstr("rnu"));
  EXPECT_EQ(run_program({"run", project.path("absent.yaml")}).status, 2);
}

TEST_F(CommandLine, AReportNeverReplacesTheDeckOrItsFiles) {
  for (auto const& path : {deck, project.deck().elementals.at(2), output}) {
    EXPECT_THAT(refusal({"--report", path}), HasSubstr("choose another file name"));
  }
  EXPECT_EQ(read_text(deck), text);
}

TEST_F(CommandLine, AReportThatCannotBeWrittenIsAFailureButLosesNoResult) {
  auto const outcome = run_program({"run", deck, "--report", "/dev/full"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("/dev/full"));
  EXPECT_EQ(results::read_output(output).config, 1);
}

TEST_F(CommandLine, AReportOnStandardOutputJoinsTheLog) {
  auto const log = project.path("job.log");
  support::write_text(log, "earlier\n");
  EXPECT_EQ(run_in_shell(R"("$0" plan "$1" --report /dev/stdout >>"$2")", {deck, log}).status, 0);
  EXPECT_THAT(read_text(log),
              testing::AllOf(testing::StartsWith("earlier"), HasSubstr("peak_bytes")));
}

TEST_F(CommandLine, AnOperatorThatVanishesIsPointedOut) {
  edit("rho(0,0,0)", "rho(0,0,0) - rho(0,0,0)");
  EXPECT_THAT(run_program({"run", deck}).err,
              HasSubstr("deck.yaml:15: warning: the operator \"O0\" vanishes"));
}

TEST_F(CommandLine, ALimitOnAddressSpaceNeverHangsARun) {
  if (kernels::back_end() != "CPU") GTEST_SKIP() << "CUDA maps far more";
  constexpr auto limited = R"(ulimit -v "$1" && OMP_NUM_THREADS=1 exec "$0" run "$2" --threads 64)";
  EXPECT_THAT(run_in_shell(limited, {"700000", deck}).err, HasSubstr("ulimit -v"));
  auto const outcome = run_in_shell(limited, {"2500000", deck});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, Not(HasSubstr("64 threads")));
  // Five pions with 40 spin matrices for the last have 23 million Wick terms.
  std::string many = "meson(dbar, g5, u)";
  for (int k = 1; k < 40; ++k) many += " + meson(dbar, g5 + " + std::to_string(k) + "*g1, u)";
  edit("  rho: ", "  many: " + many + "\n  rho: ");
  edit("rho(0,0,0)", "pip(0,0,0) * pip(0,0,0) * pip(0,0,0) * pip(0,0,0) * many(0,0,1)");
  EXPECT_THAT(run_in_shell(limited, {"1500000", deck}).err,
              HasSubstr("all that the free memory holds"));
}

TEST_F(CommandLine, FilesThatChangeSizeDuringARunAreRefused) {
  study::Study const study(deck, {});
  project.replace_inputs(random_inputs(project.deck(), {.vectors = 4}, 1), 2);
  EXPECT_THAT(
      [&] { (void)study::StudyInputs(study, 2, study::written_times(study.deck()), {{4, 3}}); },
      testing::ThrowsMessage<InputError>(HasSubstr("changed size")));
}

TEST(Version, NamesTheCommitAndTheBackEnds) {
  EXPECT_THAT(run_program({"--version"}).out,
              testing::MatchesRegex(R"(quarkloom [0-9.]+ \(commit .+; (CPU|CUDA), (no )?MPI\).)"));
}

TEST(Sample, RunsWithItsOwnDeckAndEveryExample) {
  TemporaryFolder const folder;
  // The options that the examples name, on a smaller lattice.
  auto const made =
      run_program({"sample", folder.path(), "--strange", "--every-source", "--configs", "1",
                   "--extent", "4", "--vectors", "4", "--threads", "1"});
  ASSERT_EQ(made.status, 0) << made.err;
  ASSERT_EQ(run_program({"run", folder / "deck.yaml"}).status, 0);
  auto const shown = run_program({"inspect", "--values", folder / "out/correlators_1.h5"});
  EXPECT_THAT(shown.out, HasSubstr("pion"));
  EXPECT_THAT(shown.out, Not(HasSubstr("nan")));
  int examples = 0;
  for (auto const& entry : fs::directory_iterator("input")) {
    // A sample has no propagators, so tests/point runs that example.
    if (entry.path().extension() != ".yaml" || entry.path().stem() == "point-to-all") continue;
    fs::copy_file(entry.path(), folder / entry.path().filename());
    auto const outcome = run_program({"run", folder / entry.path().filename()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    ++examples;
  }
  EXPECT_GE(examples, 4);
}
}  // namespace
}  // namespace quarkloom::commands::command_line_tests
