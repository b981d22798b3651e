// Under an MPI launcher.
#include <fmt/format.h>

#include "campaign/campaign.hpp"
#include "comm/job.hpp"

namespace quarkloom::campaign::test::ranks_tests {
namespace {
template <class Base>
struct WithMpi : Base {
  void SetUp() override {
    Base::SetUp();
    if (!comm::has_mpi()) GTEST_SKIP() << "built without MPI";
  }
};
using Ranks = WithMpi<Campaign>;
using LongRanks = WithMpi<LongCampaign>;

TEST_F(Ranks, AnyNumberGivesTheSameCorrelatorsAndDoesEachPairOnce) {
  for (int const ranks : {1, 2, 3, 7}) {
    fs::remove_all(output_folder());
    auto const outcome = shell(fmt::format("$MPIRUN {} $RUN", ranks));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(occurrences(outcome.out, "Wrote"), 1);
    EXPECT_EQ(occurrences(outcome.out, fmt::format("{} ranks", ranks)), ranks > 1);
    EXPECT_EQ(report()["time_pairs"], all_pairs);
    expect_complete();
  }
}

// Open MPI takes each address for a node with a daemon of its own, and joins them by TCP.
TEST_F(Ranks, TwoHostsShareTheWork) {
  if (shell("mpiexec --version | grep -q OpenRTE").status != 0)
    GTEST_SKIP() << "the hosts are set up for Open MPI up to version 4";
  support::write_text(project.path("ssh"), R"(#!/bin/sh
    while [ "${1#-}" != "$1" ]; do shift; done
    export TMPDIR="${0%/*}/$1"
    mkdir -p "$TMPDIR" && shift && exec sh -c "$*")");
  auto const outcome = shell(R"(
    chmod +x ssh
    export OMPI_MCA_plm=rsh OMPI_MCA_plm_rsh_agent="$PWD/ssh" OMPI_MCA_plm_rsh_no_tree_spawn=1
    export OMPI_MCA_ras=^slurm,tm OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
    $MPIRUN 2 --bind-to none --host 127.0.0.2:1,127.0.0.3:1 $RUN)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (auto const* host : {"127.0.0.2", "127.0.0.3"}) EXPECT_TRUE(fs::exists(project.path(host)));
  EXPECT_THAT(outcome.out, HasSubstr("2 ranks"));
  EXPECT_EQ(report()["time_pairs"], all_pairs);
  expect_complete();
}

TEST_F(Campaign, TasksThatMpiHasNotJoinedAreRefused) {
  for (std::string const command : {"$RUN", "./quarkloom elementals in.h5 out.h5 --max-p2 0"}) {
    auto const outcome = shell("SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 " + command);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("srun: error: several tasks"));
  }
  EXPECT_FALSE(fs::exists(output_folder()));
  ASSERT_EQ(shell("SLURM_JOB_ID=7 SLURM_NTASKS=2 SLURM_PROCID=0 $RUN").status, 0);
  expect_complete();
}

TEST_F(Ranks, AnErrorOfAllIsToldOnce) {
  edit("delta(0,0,0)", "delat(0,0,0)");
  auto const outcome = shell("$MPIRUN 3 $RUN");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(occurrences(outcome.err, "unknown name"), 1);
}

TEST_F(Ranks, DifferentTasksAreRefused) {
  auto const outcome = shell("$MPIRUN 1 $RUN --configs 1:2 : -n 1 $RUN --configs 3");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(occurrences(outcome.err, "the ranks of this job differ"), 1);
}

TEST_F(Ranks, AnErrorOfOneEndsAllWithOneMessage) {
  auto const in_planning = shell("$MPIRUN 2 $RUN : -n 1 $RUN --memory 1");
  EXPECT_EQ(in_planning.status, 2);
  EXPECT_EQ(occurrences(in_planning.err, "this run needs"), 1);
  EXPECT_EQ(check_outputs(), 0);

  auto const in_writing = shell("mkdir out; touch out/.correlators_2.h5.parts; $MPIRUN 3 $RUN");
  EXPECT_EQ(in_writing.status, 1);
  EXPECT_EQ(occurrences(in_writing.err, "cannot create"), 1);
  ASSERT_EQ(shell("rm out/.correlators_2.h5.parts; $MPIRUN 2 $RUN").status, 0);
  expect_complete();
}

TEST_F(Ranks, ABadConfigurationIsToldOnceAndTheOthersFinish) {
  auto data = data_of(2);
  for (int const source : {0, 3}) data.quarks.at("light")[source][source][1] += 0.5;
  write_inputs(2, data);
  auto const outcome = shell("$MPIRUN 7 $RUN");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(occurrences(outcome.err, "light_2.h5"), 1);
  EXPECT_EQ(check_outputs(), 2);
}

TEST_F(LongRanks, ASignalToOneStopsAllAndOtherRanksGoOn) {
  auto const outcome = shell(
      "$MPIRUN 1 $RUN --checkpoint 0 : -n 1 sh -c \"echo \\$\\$ >pid; exec $RUN --checkpoint 0\" &"
      "await_checkpoint; kill -USR1 $(cat pid); wait $!");
  ASSERT_EQ(outcome.status, 75) << outcome.err;
  std::size_t const done = report()["time_pairs"];
  ASSERT_EQ(shell("$MPIRUN 3 $RUN").status, 0);
  EXPECT_EQ(report()["time_pairs"], all_pairs - done);
  expect_complete();
}

TEST_F(LongRanks, LosingARankEndsTheJobAndKeepsItsCheckpoints) {
  auto const outcome = shell(
      "$MPIRUN 1 $RUN --checkpoint 0 : -n 1 sh -c \"echo \\$\\$ >pid; exec $RUN --checkpoint 0\" &"
      "await_checkpoint; kill -KILL $(cat pid); wait $!");
  EXPECT_NE(outcome.status, 0);
  ASSERT_EQ(shell("$RUN").status, 0);
  EXPECT_LT(report()["time_pairs"], all_pairs);
  expect_complete();
}
}  // namespace
}  // namespace quarkloom::campaign::test::ranks_tests
