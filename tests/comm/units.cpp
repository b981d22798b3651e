#include "comm/units.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace quarkloom::comm::units_tests {
namespace {
using Groups = std::vector<std::vector<std::size_t>>;

TEST(Units, CoverEveryPairOnceAndLetRanksFinishTogether) {
  std::mt19937 engine(1);
  for (int trial = 0; trial < 200; ++trial) {
    Groups groups(1 + engine() % 30);
    for (auto& sizes : groups) {
      sizes.resize(engine() % 5);
      for (auto& size : sizes) size = 1 + engine() % 40;
    }
    int const ranks = 1 + static_cast<int>(engine() % 50);
    std::vector<std::size_t> covered(groups.size());
    std::vector<std::size_t> busy_until(ranks);
    for (auto const& [config, first, count] : make_units(groups, ranks)) {
      ASSERT_EQ(first, covered[config]);
      ASSERT_GT(count, 0);
      covered[config] += count;
      *std::ranges::min_element(busy_until) += count;
    }
    for (std::size_t k = 0; k < groups.size(); ++k)
      EXPECT_EQ(covered[k], std::reduce(groups[k].begin(), groups[k].end()));
    double const even_share = 1.0 * std::reduce(covered.begin(), covered.end()) / ranks;
    EXPECT_LE(std::ranges::max(busy_until), 1.05 * even_share + 1);
  }
}

TEST(Units, AreWholeConfigurationsWhileMuchIsLeft) {
  Groups const groups(100, {16, 16, 16, 16});
  EXPECT_EQ(make_units(groups, 1).size(), 100);
  auto const units = make_units(groups, 4);
  EXPECT_GT(std::ranges::count(units, 64, &Unit::count), 90);
}

TEST(Units, AreBlocksOfSeparationsWhenRanksOutnumberSourceTimes) {
  EXPECT_GE(make_units({{20, 20}}, 8).size(), 8);
}
}  // namespace
}  // namespace quarkloom::comm::units_tests
