#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tensor/interner.hpp"
#include "tensor/splitter.hpp"

namespace quarkloom::tensor::sum_tests {
namespace {
TEST(Interner, NumbersSequencesAsTheyFirstAppear) {
  Interner interner;
  for (int round = 0; round < 2; ++round) {
    for (std::uint32_t k = 0; k < 1000; ++k) {
      std::vector<std::uint32_t> const words(1 + k % 3, k);
      auto const [id, is_new] = interner.intern(words);
      EXPECT_EQ(id, k);
      EXPECT_EQ(is_new, round == 0);
      EXPECT_TRUE(std::ranges::equal(interner[id], words));
    }
  }
  EXPECT_FALSE(interner.find(std::array{1U, 2U}));
}

TEST(Sum, CancellationIsToldFromASmallResult) {
  Sum sum{{{1}, 0.1}, {{2}, 1e-30}, {{1}, 0.2}, {{1}, -0.3}, {{3}, 1}, {{3}, -1 + 1e-10}};
  tidy(sum);
  ASSERT_EQ(sum.size(), 2);
  EXPECT_EQ(sum[0].value, 1e-30);
  EXPECT_NEAR(sum[1].value.real(), 1e-10, 1e-16);
}

TEST(Sum, AnOverflowIsNoCancellation) {
  Sum sum{{{1}, 1e308}, {{1}, 1e308}};
  tidy(sum);
  EXPECT_EQ(sum.size(), 1);
}

TEST(SumTable, OnlyProportionalSumsShareAnId) {
  SumTable table;
  Complex const factor{0.3, -0.7};
  auto const first = table.intern({{{1}, 3}, {{2}, {0, 1}}});
  auto const second = table.intern({{{1}, 3.0 * factor}, {{2}, Complex{0, 1} * factor}});
  EXPECT_EQ(first.id, second.id);
  EXPECT_LT(std::abs(second.scale / first.scale - factor), 1e-15);
  EXPECT_NE(table.intern({{{1}, 3}, {{2}, {0, 1 + 1e-12}}}).id, first.id);
  EXPECT_NE(table.intern({{{1}, 3}, {{2}, {0, -1}}}).id, first.id);
}

TEST(Splitter, FactorsMultiplyBackToTheSum) {
  std::mt19937 engine(3);
  for (int trial = 0; trial < 200; ++trial) {
    Sum sum(1 + engine() % 12);
    for (auto& [index, value] : sum) {
      for (int k = 0; k < 3; ++k) index.at(k) = 1 + engine() % 2;
      value = {1.0 + engine() % 2, 1.0 * (engine() % 2)};
    }
    tidy(sum);
    SumTable table;
    SumId const id = table.intern(sum).id;
    Part const left{static_cast<std::uint16_t>(engine() % 8), trial % 2 == 0};
    Part const right{static_cast<std::uint16_t>(7 - left.positions), trial % 4 < 2};
    Splitter splitter(table);
    auto const& terms = splitter.split(id, left, right);
    Sum difference = table[id];
    for (auto const& term : terms) {
      EXPECT_TRUE(left.summed || table[term.left].size() == 1);
      EXPECT_TRUE(right.summed || table[term.right].size() == 1);
      for (auto const& a : table[term.left]) {
        for (auto const& b : table[term.right]) {
          SumEntry& entry =
              difference.emplace_back(SumEntry{{}, -term.coefficient * a.value * b.value});
          std::ranges::transform(a.index, b.index, entry.index.begin(), std::plus{});
        }
      }
    }
    tidy(difference);
    EXPECT_TRUE(difference.empty());
    EXPECT_EQ(count_terms(table[id], left, right), terms.size());
  }
}

TEST(Splitter, AProductOfSumsIsOneTerm) {
  SumTable table;
  SumId const id = table.intern({{{1, 1}, 1}, {{1, 2}, 2}, {{2, 1}, 3}, {{2, 2}, 6}}).id;
  Splitter splitter(table);
  EXPECT_EQ(splitter.split(id, {1, true}, {2, true}).size(), 1);
  EXPECT_EQ(splitter.split(id, {1, true}, {2, false}).size(), 2);
  EXPECT_EQ(splitter.split(id, {1, false}, {2, false}).size(), 4);
}
}  // namespace
}  // namespace quarkloom::tensor::sum_tests
