// The files in released/ were written by commit 8e33403, and must never be regenerated.
//
// Of deck.yaml, configurations 1 and 2 are finished and collected, 3 has a checkpoint, and 4 an
// output that an interrupted --overwrite marked. whole_3.h5 is that program's output for 3.
#include <algorithm>

#include "campaign/campaign.hpp"
#include "formats/input_writer.hpp"
#include "results/checkpoint.hpp"
#include "results/ensemble.hpp"

namespace quarkloom::campaign::test::released_tests {
namespace {
using namespace support;

struct Released : testing::Test {
  TemporaryFolder folder;

  Released() { fs::copy("tests/campaign/released", folder.path(), fs::copy_options::recursive); }

  [[nodiscard]] Outcome shell(std::string const& script) const {
    return run_in_shell("cd \"$1\" && ln -sf \"$0\" quarkloom && " + script, {folder.path()});
  }

  /// The inputs of large.yaml, which are too large for its output to have hashed them whole.
  void write_large_inputs(std::size_t changed_value = 0) const {
    constexpr int n = 112;
    constexpr std::size_t row = std::size_t{16} * n * n;
    std::vector<Complex> tau(4 * row, 1);
    for (std::size_t k = row; k < tau.size(); ++k) tau[k] = k % 251 + (k == changed_value ? 2 : 1);
    formats::write_perambulators(folder / "large_light.h5", {{4, n}, {}, {{0, tau}}}, true);
    std::vector<Complex> units(std::size_t{4} * n * n);
    for (std::size_t k = 0; k < units.size(); ++k) units[k] = k / n % n == k % n;
    formats::write_elementals(folder / "large_elementals.h5", {4, n, {{{2, "local"}, units}}},
                              true);
  }
};

TEST_F(Released, FilesOpenWhole) {
  auto const output = results::read_output(folder / "out/c_2.h5");
  EXPECT_EQ(output.format_version, 2);
  auto const ensemble = results::read_ensemble(folder / "ensemble.h5");
  ASSERT_EQ(ensemble.members.size(), 2);
  EXPECT_EQ(ensemble.members[1].correlators, results::ensemble_of(output).members[0].correlators);
  EXPECT_EQ(
      shell("./quarkloom inspect --values ensemble.h5 && ./quarkloom inspect out/c_1.h5").status,
      0);
}

TEST_F(Released, ACampaignResumesAndJoinsItsEnsemble) {
  auto const finished = read_text(folder / "out/c_1.h5");
  auto const marked = read_correlators(folder / "out/c_4.h5");
  auto const saved =
      results::read_checkpoint(results::list_checkpoints(folder / "out/c_3.h5").at(0));
  ASSERT_TRUE(saved);
  EXPECT_EQ(shell("./quarkloom collect out --output all.h5").status, 2);

  auto const outcome = shell("./quarkloom run deck.yaml --report report.json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  auto const report = nlohmann::json::parse(read_text(folder / "report.json"));
  EXPECT_EQ(report["configs"]["written"], (std::vector{3, 4}));
  EXPECT_EQ(report["time_pairs"], 8 - saved->values.size());
  EXPECT_EQ(read_text(folder / "out/c_1.h5"), finished);
  EXPECT_LT(relative_error(read_correlators(folder / "out/c_4.h5"), marked), 1e-12);
  EXPECT_LT(relative_error(read_correlators(folder / "out/c_3.h5"),
                           read_correlators(folder / "whole_3.h5")),
            1e-12);

  ASSERT_EQ(shell("./quarkloom collect ensemble.h5 out/c_[34].h5 --output all.h5").status, 0);
  EXPECT_EQ(results::read_ensemble(folder / "all.h5").members.size(), 4);
  EXPECT_EQ(shell("./quarkloom collect out --output again.h5").status, 0);
  EXPECT_THAT(shell("cp light_1.h5 light_3.h5; ./quarkloom run deck.yaml").err,
              HasSubstr("differs in the perambulators"));
}

TEST_F(Released, OtherInputsAreNoticedByOutputsAndCheckpointsEvenIfSomeAreGone) {
  EXPECT_THAT(shell("cp light_2.h5 light_3.h5; ./quarkloom run deck.yaml --configs 3").err,
              HasSubstr("differs in the perambulators"));
  EXPECT_EQ(
      shell("rm elementals_[12].h5 light_2.h5; ./quarkloom run deck.yaml --configs 1,2").status, 0);
  EXPECT_THAT(shell("cp light_4.h5 light_2.h5; ./quarkloom run deck.yaml --configs 2").err,
              HasSubstr("differs in the perambulators"));
  EXPECT_THAT(shell("rm light_2.h5; sed -i s/light_/charm_/ deck.yaml;"
                    "./quarkloom run deck.yaml --configs 2")
                  .err,
              HasSubstr("computed from light_2.h5, but the deck names charm_2.h5"));
}

TEST_F(Released, LargeInputsAreHashedWholeOnceTheirSampleHasMatched) {
  write_large_inputs();
  fs::last_write_time(folder / "large_out.h5",
                      fs::last_write_time(folder / "large_light.h5") - std::chrono::hours(1));
  auto const outcome = shell("./quarkloom run large.yaml");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("finished already: 1"));
  EXPECT_THAT(outcome.err, HasSubstr("only a sample"));
  EXPECT_THAT(shell("./quarkloom run large.yaml").err, HasSubstr("only a sample"));
  EXPECT_THAT(
      shell("sed 's/separations: \\[/&-2, /' large.yaml > more.yaml; ./quarkloom run more.yaml")
          .err,
      HasSubstr("may have been repaired"));
  EXPECT_EQ(shell("touch large_out.h5; ./quarkloom run large.yaml").err, "");
  write_large_inputs(700'000);
  EXPECT_THAT(shell("./quarkloom run large.yaml").err, HasSubstr("row 3 of large_light.h5"));
}

TEST_F(Released, AnOutputThatIsOlderThanItsInputsIsComparedBeforeItJoinsNewOnes) {
  ASSERT_EQ(shell("touch -d 2020-01-01 out/c_1.h5; ./quarkloom run deck.yaml --configs 2:4").status,
            0);
  EXPECT_THAT(shell("./quarkloom collect out --output all.h5").err,
              HasSubstr("c_1.h5: error: unlike"));
  EXPECT_EQ(shell("./quarkloom run deck.yaml && ./quarkloom collect out --output all.h5").status,
            0);
}

TEST_F(Released, APointToAllOutputStaysFinished) {
  EXPECT_THAT(shell("./quarkloom run point.yaml").out, HasSubstr("finished already: 1"));
  auto const migrated = results::newest_fingerprints(folder / "point_out.h5",
                                                     results::read_output(folder / "point_out.h5"));
  ASSERT_EQ(shell("./quarkloom run point.yaml --overwrite").status, 0);
  auto const fresh = results::read_output(folder / "point_out.h5").fingerprints;
  EXPECT_THAT(migrated.begin()->second.rows, testing::IsSupersetOf(fresh.begin()->second.rows));
  EXPECT_THAT(shell("sed -i 's/0, 1, 2]/0, 0, 2]/' point.yaml; ./quarkloom run point.yaml").err,
              HasSubstr("differs in the propagator"));
}
}  // namespace
}  // namespace quarkloom::campaign::test::released_tests
