#include "schedule/rectangles.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace quarkloom::schedule::rectangles_tests {
namespace {
std::multiset<Pair> pairs_in(std::vector<Rectangle> const& rectangles) {
  std::multiset<Pair> pairs;
  for (auto const& [lefts, rights] : rectangles) {
    for (auto const left : lefts) {
      for (auto const right : rights) pairs.emplace(left, right);
    }
  }
  return pairs;
}

template <class Test>
std::vector<Pair> pairs_where(std::uint32_t side, Test test) {
  std::vector<Pair> pairs;
  for (std::uint32_t k = 0; k < side * side; ++k) {
    if (test(k / side, k % side)) pairs.emplace_back(k / side, k % side);
  }
  return pairs;
}

TEST(Rectangles, HoldEachPairOnceAndKeepTheirLimits) {
  std::mt19937 engine(3);
  for (unsigned percent = 5; percent <= 100; percent += 19) {
    auto const pairs = pairs_where(30, [&](auto, auto) { return engine() % 100 < percent; });
    auto const rectangles = cover_exactly(pairs, 7, 4);
    EXPECT_EQ(pairs_in(rectangles), std::multiset(pairs.begin(), pairs.end()));
    for (auto const& [lefts, rights] : rectangles) {
      EXPECT_LE(lefts.size(), 7);
      EXPECT_LE(rights.size(), 4);
    }
  }
}

TEST(Rectangles, SkipWhatMomentumConservationLeavesEmpty) {
  auto const pairs = pairs_where(40, [](auto p, auto q) { return (p + q) % 5 == 0; });
  EXPECT_EQ(cover_exactly(pairs, 32, 32).size(), 5);
  EXPECT_EQ(pairs_in(cover_loosely(pairs)).size(), pairs.size());
}

TEST(Rectangles, ALargeOneWithFewGapsStaysWhole) {
  auto const pairs = pairs_where(20, [](auto p, auto q) { return p != q; });
  EXPECT_EQ(cover_loosely(pairs).size(), 1);
}
}  // namespace
}  // namespace quarkloom::schedule::rectangles_tests
