#include "exec/throttle.hpp"

#include <gtest/gtest.h>

namespace quarkloom::exec::throttle_tests {
namespace {
constexpr Concurrency most{64, 8};
constexpr Stalls smooth{.working = 1, .cost = 1};

TEST(Throttle, EachStallRaisesItsOwnLimitUpToTheMost) {
  Throttle throttle(2, most, {});
  EXPECT_EQ(throttle.setting(), (Concurrency{4, 1}));
  throttle.observe({.working = 1, .cost = 1, .held_back = 0.2});
  EXPECT_EQ(throttle.setting(), (Concurrency{8, 1}));
  throttle.observe({.working = 1, .cost = 1, .unread = 0.2});
  EXPECT_EQ(throttle.setting(), (Concurrency{8, 2}));
  throttle.observe({.working = 1, .cost = 1, .dependent = 0.5});
  EXPECT_EQ(throttle.setting(), (Concurrency{8, 2}));
  for (int k = 0; k < 10; ++k)
    throttle.observe({.working = 1, .cost = 1, .held_back = 1, .unread = 1});
  EXPECT_EQ(throttle.setting(), most);
}

TEST(Throttle, BacksOffOnlyWhenWorkSlowsWithoutWaiting) {
  Throttle throttle(2, most, {});
  for (int k = 0; k < 10; ++k)
    throttle.observe({.working = 1, .cost = 1, .held_back = 1, .unread = 1});
  for (int k = 0; k < 50; ++k) throttle.observe(smooth);
  EXPECT_EQ(throttle.setting(), most);
  throttle.observe({.working = 1.5, .cost = 1});
  EXPECT_EQ(throttle.setting(), (Concurrency{48, 6}));
}

TEST(Throttle, AFixedSettingStays) {
  Throttle throttle(2, most, Concurrency{3, 2});
  throttle.observe({.working = 1, .cost = 1, .held_back = 1, .unread = 1});
  EXPECT_EQ(throttle.setting(), (Concurrency{3, 2}));
}
}  // namespace
}  // namespace quarkloom::exec::throttle_tests
