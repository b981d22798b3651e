// Runs that are stopped, killed or crowded. Whatever happens, going on gives the uninterrupted
// result.
#include <fmt/format.h>

#include <csignal>
#include <random>

#include "campaign/campaign.hpp"
#include "results/checkpoint.hpp"

namespace quarkloom::campaign::test::stopping_tests {
namespace {
TEST_F(LongCampaign, SignalsSaveFinishedWork) {
  for (auto const* signal : {"TERM", "USR1"}) {
    fs::remove_all(output_folder());
    auto const outcome =
        shell(fmt::format("$RUN --checkpoint 0 & await_checkpoint; kill -{} $!; wait $!", signal));
    ASSERT_EQ(outcome.status, 75) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("Run the deck again"));
    std::size_t const done = report()["time_pairs"];
    EXPECT_GT(done, 0);
    EXPECT_GT(report()["flops"], 0);
    ASSERT_EQ(shell("$RUN").status, 0);
    EXPECT_EQ(report()["time_pairs"], all_pairs - done);
    expect_complete();
  }
}

TEST_F(LongCampaign, ShortWalltimesAddUpToTheWhole) {
  EXPECT_EQ(shell("$RUN --walltime 0").status, 75);
  std::size_t done = 0;
  int status = 75;
  for (double seconds = 0.05; status == 75; seconds *= 1.5) {
    status = shell(fmt::format("$RUN --walltime {:.3f}s", seconds)).status;
    done += report()["time_pairs"].get<std::size_t>();
  }
  EXPECT_EQ(status, 0);
  EXPECT_EQ(done, all_pairs);
  expect_complete();
}

TEST_F(LongCampaign, KillsAtRandomMomentsLoseNothingButTime) {
  std::mt19937 engine(1);
  for (int round = 0; round < 4; ++round) {
    fs::remove_all(output_folder());
    int kills = 0;
    for (int status = -1; status != 0; ++kills) {
      double const delay = 0.001 * (engine() % (100 + 10 * kills));
      status =
          shell(fmt::format("$RUN --checkpoint 0 & sleep {:.3f}; kill -KILL $!; wait $!", delay))
              .status;
      ASSERT_TRUE(status == 0 || status == 128 + SIGKILL) << status;
      EXPECT_LE(check_outputs(), configs.size());
    }
    EXPECT_GT(kills, 1);
    expect_complete();
  }
}

TEST_F(LongCampaign, TwoJobsOnOneFolderBothSucceed) {
  auto const outcome =
      shell("$RUN --checkpoint 0 & ./quarkloom run deck.yaml --checkpoint 0 && wait $!");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  expect_complete();
}

TEST_F(LongCampaign, TwoDecksOnOneFolderNeverMix) {
  support::write_text(project.path("other.yaml"),
                      support::replaced(text, "delta(0,0,0)", "2 * delta(0,0,0)"));
  auto const outcome = shell(
      "$RUN --checkpoint 0 & await_checkpoint; ./quarkloom run other.yaml; echo other $?; wait $!");
  EXPECT_THAT(outcome.out, HasSubstr("other 2"));
  EXPECT_EQ(outcome.status, 0);
  expect_complete();
}
}  // namespace
}  // namespace quarkloom::campaign::test::stopping_tests
