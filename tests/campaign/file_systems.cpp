// File systems that lack locks or room.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <csignal>
#include <future>

#include "campaign/campaign.hpp"

namespace quarkloom::campaign::test::file_systems_tests {
namespace {
/// From now on, this thread and the programs that it starts get `action` for that system call.
bool intercept(unsigned call, unsigned action) {
  std::array<sock_filter, 4> code{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                   BPF_STMT(BPF_RET | BPF_K, action),
                                   BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  sock_fprog const filter{code.size(), code.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

constexpr unsigned fail_with(unsigned code) { return SECCOMP_RET_ERRNO | code; }

struct FileSystem : Campaign {
  void SetUp() override {
    if (!std::async(std::launch::async, intercept, SYS_flock, SECCOMP_RET_ALLOW).get())
      GTEST_SKIP() << "this kernel cannot make system calls fail";
  }

  [[nodiscard]] Outcome shell_with(unsigned call, unsigned action,
                                   std::string const& script) const {
    return std::async(std::launch::async,
                      [&] { return intercept(call, action) ? shell(script) : Outcome{-1}; })
        .get();
  }

  [[nodiscard]] std::ptrdiff_t count_temporary_files() const {
    return std::ranges::count_if(
        fs::recursive_directory_iterator(project.path("")),
        [](auto const& entry) { return entry.path().extension() == ".tmp"; });
  }
};

constexpr auto make_sample =
    "./quarkloom sample s --configs 1 --extent 4 --nt 4 --vectors 3 --sources 1";

TEST_F(FileSystem, WithoutLocksEverythingIsReadAndWritten) {
  constexpr int kernels_not_supported = 524;
  for (int const code : {ENOLCK, ENOSYS, EOPNOTSUPP, kernels_not_supported}) {
    auto const outcome =
        shell_with(SYS_flock, fail_with(code),
                   "rm -rf out all.h5; export HDF5_USE_FILE_LOCKING=TRUE; $RUN && $RUN && "
                   "./quarkloom collect out --output all.h5 && ./quarkloom inspect all.h5");
    EXPECT_EQ(outcome.status, 0) << code << outcome.err;
    expect_complete();
  }
  // Only for elementals does HDF5 itself write to the disk.
  EXPECT_EQ(shell_with(SYS_flock, fail_with(ENOLCK), make_sample).status, 0);
}

// A network file system may report either only when the file is synchronised.
TEST_F(FileSystem, AFullDiskOrQuotaIsNamedAndCostsNoFinishedOutput) {
  ASSERT_EQ(shell("$RUN --configs 1").status, 0);
  for (auto const& [call, code] : {std::pair{SYS_pwrite64, ENOSPC}, {SYS_fsync, EDQUOT}}) {
    for (auto const* command : {"$RUN", "./quarkloom collect out --output all.h5", make_sample}) {
      auto const outcome = shell_with(call, fail_with(code), command);
      EXPECT_EQ(outcome.status, 1) << command;
      EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
      EXPECT_THAT(outcome.err, HasSubstr("make room"));
      EXPECT_EQ(check_outputs(), 1);
      EXPECT_EQ(count_temporary_files(), 0);
    }
  }
  EXPECT_FALSE(fs::exists(project.path("all.h5")));
  ASSERT_EQ(shell("$RUN").status, 0);
  expect_complete();
}

TEST_F(FileSystem, ALimitOnTheSizeOfFilesIsNamedAndCostsNoFinishedOutput) {
  ASSERT_EQ(shell("$RUN --configs 1").status, 0);
  for (std::string const command :
       {"$RUN", "./quarkloom collect out --output all.h5", make_sample}) {
    auto const outcome = shell("ulimit -f 4; " + command);
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.err, HasSubstr("ulimit -f"));
    EXPECT_EQ(check_outputs(), 1);
    EXPECT_EQ(count_temporary_files(), 0);
  }
  ASSERT_EQ(shell("$RUN").status, 0);
  expect_complete();
}

TEST_F(FileSystem, AKillDuringAWriteLeavesNoFileThatLooksComplete) {
  for (unsigned const call : {SYS_pwrite64, SYS_fsync}) {
    EXPECT_EQ(shell_with(call, SECCOMP_RET_KILL_PROCESS, "ulimit -c 0; $RUN").status, 128 + SIGSYS);
    EXPECT_EQ(check_outputs(), 0);
  }
  EXPECT_GT(count_temporary_files(), 0);
  auto const resumed = shell("$RUN");
  ASSERT_EQ(resumed.status, 0);
  EXPECT_THAT(resumed.err, Not(HasSubstr("damaged")));
  expect_complete();
}
}  // namespace
}  // namespace quarkloom::campaign::test::file_systems_tests
