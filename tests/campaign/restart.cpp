// Running a deck again: what counts as the same run, and what does not.
#include <algorithm>

#include "campaign/campaign.hpp"
#include "campaign/result_store.hpp"
#include "formats/input_writer.hpp"
#include "results/checkpoint.hpp"

namespace quarkloom::campaign::test::restart_tests {
namespace {
using namespace support;

TEST_F(Campaign, FinishedConfigurationsAreSkippedAndNewOnesAdded) {
  ASSERT_EQ(shell("$RUN --configs 1,3").status, 0);
  EXPECT_EQ(check_outputs(), 2);
  auto const written = fs::last_write_time(output(1));
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_EQ(report()["time_pairs"], all_pairs / 3);
  EXPECT_EQ(fs::last_write_time(output(1)), written);
  auto const again = shell("$RUN");
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.out, HasSubstr("finished already: 3"));
  EXPECT_EQ(report()["flops"], 0);
  expect_complete();
}

TEST_F(Campaign, ASelectionMustBeAmongTheDecksConfigurations) {
  EXPECT_THAT(shell("$RUN --configs 2,7").err, HasSubstr("no configuration 7"));
  EXPECT_THAT(shell("$RUN --configs 3:1").err, HasSubstr("from 3 to 1"));
  EXPECT_EQ(shell("$RUN --configs 1,").status, 2);
  EXPECT_EQ(check_outputs(), 0);
  EXPECT_EQ(shell("$RUN --configs 2:50").status, 0);
  EXPECT_EQ(report()["configs"]["written"], (std::vector{2, 3}));
}

TEST_F(Campaign, CommentsPathsAndStagingAreNoDifference) {
  ASSERT_EQ(shell("$RUN --configs 1:2").status, 0);
  edit("hadrons:", "# A new remark.\nhadrons:\n  unused: meson(dbar, g1, u)");
  edit("proton(0,0,1) * pip(0,0,-1)", "(proton(0, 0, 1)*pip(0, 0, -1))");
  edit("\"light_", "\"staged/light_");
  auto const outcome = shell("mkdir staged && cp light_*.h5 staged && rm light_*.h5 && $RUN");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(report()["time_pairs"], all_pairs / 3);
  expect_complete();
}

TEST_F(Campaign, TheInputsOfFinishedConfigurationsMayBeClearedAway) {
  ASSERT_EQ(shell("$RUN --configs 1 && rm light_1.h5 && $RUN && rm elementals_1.h5 && $RUN").status,
            0);
  expect_complete();
  EXPECT_THAT(shell("rm light_2.h5; cp out/correlators_1.h5 out/correlators_2.h5; $RUN").err,
              HasSubstr("differs in the configuration"));
  edit("delta(0,0,0)", "2 * delta(0,0,0)");
  EXPECT_THAT(shell("$RUN --configs 1").err, HasSubstr("the operator O0"));
}

TEST_F(Campaign, AnotherDeckIsRefusedByNameBeforeAnyWork) {
  ASSERT_EQ(shell("$RUN --configs 2").status, 0);
  std::string const original = text;
  for (auto const& [from, to, name] : std::vector<std::array<std::string, 3>>{
           {"delta(0,0,0)", "-delta(0,0,0)", "the operator O0"},
           {"C*g5*Pp, d, u, spin=0", "C*g5*Pp, d, u, spin=1", "the operator O1"},
           {"[O0, O1]", "[O1, O0]", "the correlator matrix"},
           {"sources: [0, 3]", "sources: [0, 2]", "the source times"},
           {"[-1, 1, 2]", "[-1, 1]", "the separations"},
           {"hadrons:", "vectors: 2\nhadrons:", "the number of vectors"},
           {"flavors: [u, d]", "flavors: [u, d], g5_hermitian: false", "g5_hermitian"}}) {
    text = original;
    edit(from, to);
    auto const outcome = shell("$RUN");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("differs in " + name));
    EXPECT_EQ(check_outputs(), 1);
  }
  EXPECT_EQ(shell("$RUN --overwrite").status, 0);
  EXPECT_EQ(report()["time_pairs"], all_pairs);
}

TEST_F(Campaign, ChangedInputsAreRefusedByName) {
  ASSERT_EQ(shell("$RUN --configs 2").status, 0);
  Data data = data_of(2);
  data.quarks.at("light")[2][0].back() += 1e-9;
  write_inputs(2, data);
  EXPECT_THAT(shell("$RUN").err, HasSubstr("differs in the perambulators of flavor"));
  data = data_of(2);
  data.elementals.begin()->second[1].back() *= 2;
  write_inputs(2, data);
  auto const outcome = shell("$RUN");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("differs in the elementals"));
  EXPECT_EQ(check_outputs(), 1);
}

TEST_F(Campaign, TheSameValuesInAnotherBasisAreADifference) {
  Data data = data_of(1);
  data.shape.basis = physics::GammaBasis::dirac_pauli;
  write_inputs(1, data);
  edit("flavors: [u, d]", "flavors: [u, d], g5_hermitian: false");
  ASSERT_EQ(shell("$RUN --configs 1").status, 0);
  formats::PerambulatorData relabelled{{data.shape.nt, data.shape.vectors},
                                       physics::GammaBasis::degrand_rossi};
  for (int k = 0; k < data.shape.nt * data.shape.nt; ++k) {
    int const source = k / data.shape.nt;
    auto const& line = data.quarks.at("light")[(source + k) % data.shape.nt][source];
    std::ranges::copy(line, std::back_inserter(relabelled.sources[source]));
  }
  formats::write_perambulators(project.path("light_1.h5"), relabelled, true);
  EXPECT_THAT(shell("$RUN").err, HasSubstr("differs in the perambulators"));
}

TEST_F(Campaign, AnInterruptedOverwriteIsGoneOnWith) {
  ASSERT_EQ(shell("$RUN").status, 0);
  ASSERT_EQ(shell("$RUN --overwrite --configs 1:2 --walltime 0").status, 75);
  EXPECT_EQ(check_outputs(), 3);
  std::string const original = text;
  edit("delta(0,0,0)", "2 * delta(0,0,0)");
  EXPECT_EQ(shell("$RUN --configs 1").status, 2);
  write_text(project.deck().path, original);
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_EQ(report()["configs"]["written"], (std::vector{1, 2}));
  expect_complete();
}

TEST_F(LongCampaign, AnInputThatIsWrittenToDuringTheRunGivesNoOutput) {
  auto const outcome = shell(
      "$RUN --checkpoint 0 & await_checkpoint; kill -STOP $!; touch light_1.h5; kill "
      "-CONT $!; wait $!");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("light_1.h5: error: the file was written to"));
  EXPECT_EQ(check_outputs(), 2);
  ASSERT_EQ(shell("$RUN").status, 0);
  expect_complete();
}

TEST_F(Campaign, NoFlippedBitOfAnOutputCrashesOrChangesIt) {
  ASSERT_EQ(shell("$RUN --configs 1").status, 0);
  auto const whole = results::read_output(output(1));
  std::string const bytes = read_text(output(1));
  std::size_t noticed = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
    write_text(output(1), damaged);
    try {
      EXPECT_EQ(results::read_output(output(1)), whole) << at;
    } catch (InputError const&) {
      ++noticed;
    }
  }
  EXPECT_GT(noticed, 100);
}

TEST_F(Campaign, ADamagedOutputIsNoticedAndKept) {
  ASSERT_EQ(shell("$RUN --configs 1").status, 0);
  std::string bytes = read_text(output(1));
  Complex const value = read_correlators(output(1)).at("matrix").at(1);
  bytes.at(bytes.find(std::string_view(reinterpret_cast<char const*>(&value), sizeof value)) + 3) ^=
      1;
  write_text(output(1), bytes);
  auto const outcome = shell("$RUN");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("does not match its checksum"));
  EXPECT_EQ(read_text(output(1)), bytes);
  EXPECT_EQ(run_program({"inspect", output(1)}).status, 2);
  EXPECT_EQ(shell("$RUN --configs 1 --overwrite").status, 0);
  expect_complete();
}

TEST_F(Campaign, ABadConfigurationFailsTheJobButNotTheOthers) {
  Data data = data_of(1);
  data.quarks.at("light")[2][0][0] = std::nan("");
  write_inputs(1, data);
  auto const outcome = shell("rm elementals_2.h5; $RUN");
  EXPECT_EQ(outcome.status, 2);
  for (auto const* part : {"NaN", "elementals_2.h5", "no new output: 1, 2"})
    EXPECT_THAT(outcome.err, HasSubstr(part));
  EXPECT_EQ(check_outputs(), 1);
}

struct Checkpoints : Campaign {
  results::Checkpoint checkpoint;

  /// One time pair of configuration 1, with values that no run would give.
  Checkpoints() {
    EXPECT_EQ(shell("$RUN --configs 1").status, 0);
    auto const finished = results::read_output(output(1));
    checkpoint = {finished.identity, {{{0, 1}, {7, 7, 7, 7}}}, finished.fingerprints};
    fs::remove(output(1));
  }
};

TEST_F(Checkpoints, SavedPairsAreNotComputedAgainUnlessOverwritten) {
  results::write_checkpoint(output(1), checkpoint);
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_EQ(report()["time_pairs"], all_pairs - 1);
  EXPECT_EQ(read_correlators(output(1)).at("matrix").at(1), 7.0);
  results::write_checkpoint(output(1), checkpoint);
  ASSERT_EQ(shell("$RUN --overwrite").status, 0);
  expect_complete();
}

TEST_F(Checkpoints, ADamagedOneIsComputedAgain) {
  results::write_checkpoint(output(1), checkpoint);
  auto const path = results::list_checkpoints(output(1)).at(0);
  fs::resize_file(path, fs::file_size(path) - 1);
  auto const outcome = shell("$RUN");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("damaged checkpoints"));
  expect_complete();
}

TEST_F(Checkpoints, TheFirstToSaveKeepsOthersOut) {
  study::Study const study(project.deck().path, {});
  campaign::ResultStore const first(study, 1, checkpoint.identity);
  campaign::ResultStore const second(study, 1,
                                     {{{provenance::Aspect::hadron_operator, "O0"}, "another"}});
  first.save(checkpoint.values, {});
  EXPECT_THROW(second.save(checkpoint.values, {}), campaign::Conflict);
  EXPECT_EQ(first.saved({{0, 1, 2, 3}, {}, {0, 1, 2, 3}}, {4}).values, checkpoint.values);
}

TEST_F(Checkpoints, ThoseOfAnotherDeckAreNeverMixedIn) {
  results::write_checkpoint(output(1), checkpoint);
  edit("delta(0,0,0)", "i * delta(0,0,0)");
  auto const outcome = shell("$RUN");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("differs in the operator O0"));
  EXPECT_EQ(results::list_checkpoints(output(1)).size(), 1);
  EXPECT_EQ(check_outputs(), 0);
}
}  // namespace
}  // namespace quarkloom::campaign::test::restart_tests
