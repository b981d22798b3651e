// The kernels' retry loop on an emulated warp, whose 32 threads take every step together.
#include "kernels/kmeans/warp_lock.hpp"

#include <gmock/gmock.h>

#include <set>
#include <stdexcept>

namespace quarkloom::kernels::kmeans_warp_lock_tests {
namespace {
/// Thread k wants lock k mod `locks`.
struct Warp {
  unsigned locks;
  std::set<unsigned> taken = {};
  unsigned holders = 0;
  int rounds = 0;
  std::string steps = {};
  std::vector<int> entries = std::vector<int>(32);

  static unsigned all() { return ~0U; }
  static bool any(unsigned waiting) { return waiting != 0; }

  unsigned try_lock(unsigned waiting) {
    if (++rounds > 1000) throw std::runtime_error("deadlock");
    unsigned won = 0;
    for (unsigned k = 0; k < 32; ++k) {
      if ((waiting >> k) % 2 == 1 && taken.insert(k % locks).second) won |= 1U << k;
    }
    holders |= won;
    steps += "lock ";
    return won;
  }

  void unlock(unsigned holding) {
    for (unsigned k = 0; k < 32; ++k) {
      if ((holding >> k) % 2 == 1) taken.erase(k % locks);
    }
    holders &= ~holding;
    steps += "unlock ";
  }

  void fence() { steps += "fence "; }

  void section() {
    for (unsigned k = 0; k < 32; ++k) entries[k] += static_cast<int>((holders >> k) % 2);
    steps += "section ";
  }
};

TEST(WarpLock, EveryThreadEntersOnceBetweenFences) {
  for (unsigned const locks : {1, 2, 5, 32}) {
    Warp warp{locks};
    with_lock(warp, [&] { warp.section(); });
    EXPECT_THAT(warp.entries, testing::Each(1));
    EXPECT_EQ(warp.rounds, (31 + locks) / locks);
    EXPECT_THAT(warp.steps, testing::MatchesRegex("(lock fence section fence unlock )+"));
    EXPECT_TRUE(warp.taken.empty());
  }
}

TEST(WarpLock, WaitsForALockThatAnotherWarpHolds) {
  Warp warp{.locks = 32, .taken = {7}};
  EXPECT_THROW(with_lock(warp, [&] { warp.section(); }), std::runtime_error);
  EXPECT_EQ(warp.entries[7], 0);
  EXPECT_EQ(warp.entries[8], 1);
}

// The control: the emulation does notice a loop that only works for independent threads.
TEST(WarpLock, SpinningBeforeTheSectionWouldDeadlock) {
  Warp warp{31};
  auto const spin = [&] {
    for (unsigned waiting = Warp::all(); Warp::any(waiting);) waiting &= ~warp.try_lock(waiting);
  };
  EXPECT_THROW(spin(), std::runtime_error);
}
}  // namespace
}  // namespace quarkloom::kernels::kmeans_warp_lock_tests
