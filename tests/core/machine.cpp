#include "core/machine.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <thread>

#include "support/temporary_folder.hpp"

namespace quarkloom::machine_tests {
namespace {
struct FakeMachine : testing::Test {
  support::TemporaryFolder root;

  void write(std::string const& name, std::string const& text) const {
    std::filesystem::create_directories((root / name).parent_path());
    support::write_text(root / name, text);
  }
  FakeMachine() {
    write("proc/meminfo", "MemTotal: 900 kB\nMemFree: 10 kB\nMemAvailable: 500 kB\n");
  }
};

TEST_F(FakeMachine, WithoutLimitsAllThatIsAvailableCounts) {
  EXPECT_EQ(available_memory(root.path()), 500 * 1024);
}

TEST_F(FakeMachine, TheLimitOfAJobAboveTheProcessCounts) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "9000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 7000\n");
  EXPECT_EQ(available_memory(root.path()), 8000);
}

TEST_F(FakeMachine, SoDoesOneOfTheOlderKind) {
  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000\n");
  write("sys/fs/cgroup/memory/job/memory.stat", "cache 4000\ntotal_rss 500\n");
  EXPECT_EQ(available_memory(root.path()), 6500);
}

TEST(Machine, CoresFollowTheAffinityMask) {
  std::jthread const pinned([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(available_cores(), 1);
  });
}
}  // namespace
}  // namespace quarkloom::machine_tests
