// Each test starts itself again on three ranks. A deadlock ends at the time limit.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <thread>

#include "comm/job.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::comm::counters_tests {
namespace {
namespace fs = std::filesystem;

constexpr int ranks = 3;

void on_ranks(std::function<void(Job&, fs::path const& shared_folder)> const& body) {
  if (!has_mpi()) GTEST_SKIP() << "built without MPI";
  if (char const* const folder = std::getenv("QUARKLOOM_TEST_FOLDER")) {
    auto const job = join_job();
    ASSERT_EQ(job->size(), ranks);
    body(*job, folder);
    return;
  }
  support::TemporaryFolder const folder;
  auto const command = fmt::format(
      "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
      "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
      "QUARKLOOM_TEST_FOLDER='{}' timeout 120 mpiexec -n {} '{}' --gtest_brief=1 "
      "--gtest_filter=Counters.{} </dev/null",
      folder.path().string(), ranks, fs::read_symlink("/proc/self/exe").string(),
      testing::UnitTest::GetInstance()->current_test_info()->name());
  EXPECT_EQ(std::system(command.c_str()), 0);
}

TEST(Counters, HandOutEachNumberOnceAndStartAgainFromZero) {
  on_ranks([](Job& job, fs::path const&) {
    for (int round = 0; round < 3; ++round) {
      job.make_counters(2);
      std::string own;
      for (int k = 0; k < 40; ++k) own += static_cast<char>(job.add(1, 1));
      std::set<char> all;
      for (auto const& taken : job.gather(own)) all.insert(taken.begin(), taken.end());
      EXPECT_EQ(all.size(), ranks * 40);
      EXPECT_EQ(job.add(1, 0), ranks * 40);
      EXPECT_EQ(job.add(0, 0), 0);
    }
  });
}

TEST(Counters, AnswerWhileRankZeroIsHeldUpByAFile) {
  on_ranks([](Job& job, fs::path const& folder) {
    job.make_counters(1);
    if (job.rank() != 0) {
      if (job.add(0, 1) == ranks - 2) support::write_text(folder / "done", "");
      return;
    }
    while (!fs::exists(folder / "done")) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_EQ(job.add(0, 0), ranks - 1);
  });
}

TEST(Counters, AnswerDuringAGatherAndUntilTheLastRankHasLeft) {
  on_ranks([](Job& job, fs::path const&) {
    job.make_counters(2);
    auto const text_of = [](int rank) { return std::string(50'000 * rank, char('a' + rank)); };
    for (int round = 0; round < 30; ++round) {
      auto const all = job.gather(text_of(job.rank()), [&] { job.add(0, 1); });
      for (int rank = 0; rank < ranks; ++rank) EXPECT_TRUE(all.at(rank) == text_of(rank));
    }
    for (int k = 0; job.rank() == ranks - 1 && k < 100; ++k) EXPECT_EQ(job.add(1, 1), k);
  });
}
}  // namespace
}  // namespace quarkloom::comm::counters_tests
