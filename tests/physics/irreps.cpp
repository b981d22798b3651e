#include "physics/irreps.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "physics/isospin.hpp"

namespace quarkloom::physics::irreps_tests {
namespace {
constexpr double rounding = 1e-13;

void expect_equal(SmallMatrix const& a, SmallMatrix const& b) {
  for (std::size_t k = 0; k < a.entries.size(); ++k)
    ASSERT_LT(std::abs(a.entries[k] - b.entries[k]), rounding);
}

class Frame : public testing::TestWithParam<std::pair<Momentum, std::size_t>> {
 protected:
  std::vector<CubicElement> group = little_group(GetParam().first);
  std::vector<Irrep> irreps = irreps_of(GetParam().first);
};

TEST_P(Frame, IrrepsAreUnitaryRepresentationsOfTheDoubleGroup) {
  ASSERT_EQ(group.size(), GetParam().second);
  CubicElement const full_turn{.spinor = {2, {-1, 0, 0, -1}}};
  for (auto const& irrep : irreps) {
    SCOPED_TRACE(irrep.name);
    expect_equal(irrep.matrix(full_turn), Complex(irrep.half_integer ? -1 : 1) * irrep.matrix({}));
    for (auto const& a : group) {
      expect_equal(irrep.matrix(a) * adjoint(irrep.matrix(a)), irrep.matrix({}));
      // At rest, the first few include the generators.
      for (auto const& b : std::span(group).first(std::min<std::size_t>(group.size(), 8))) {
        expect_equal(irrep.matrix(a * b), irrep.matrix(a) * irrep.matrix(b));
      }
    }
  }
}

TEST_P(Frame, IrrepsAreDistinctIrreducibleAndComplete) {
  auto const character = [](Irrep const& irrep, CubicElement const& g) {
    auto const matrix = irrep.matrix(g);
    Complex trace;
    for (int k = 0; k < matrix.size; ++k) trace += matrix(k, k);
    return trace;
  };
  std::size_t squares = 0;
  for (auto const& a : irreps) {
    squares += std::size_t{1} * a.rows() * a.rows();
    for (auto const& b : irreps) {
      if (a.half_integer != b.half_integer) continue;
      Complex product;
      for (auto const& g : group) product += std::conj(character(a, g)) * character(b, g);
      EXPECT_LT(std::abs(product / double(group.size()) - (&a == &b ? 1.0 : 0.0)), rounding)
          << a.name << b.name;
    }
  }
  EXPECT_EQ(squares, 2 * group.size());
}

INSTANTIATE_TEST_SUITE_P(, Frame,
                         testing::ValuesIn(std::vector<std::pair<Momentum, std::size_t>>{
                             {{0, 0, 0}, 48},
                             {{0, 0, 1}, 8},
                             {{-2, 0, 0}, 8},
                             {{0, 1, 1}, 4},
                             {{1, 0, -1}, 4},
                             {{1, 1, 1}, 6},
                             {{-2, 2, -2}, 6},
                             {{0, 1, 2}, 2},
                             {{-3, 0, 1}, 2},
                             {{1, 1, 2}, 2},
                             {{2, -1, -2}, 2}}));

TEST(Irreps, OtherFramesHaveNone) { EXPECT_TRUE(irreps_of({1, 2, 3}).empty()); }

TEST(Irreps, F1HasPlusIOnTheMirrorThatSwapsXAndY) {
  // The inversion, times exp(-i pi e1.sigma / 2) for e1 = (1, -1, 0) / sqrt(2).
  double const h = std::sqrt(0.5);
  CubicElement const mirror{
      {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}}, -1, {2, {0, {h, -h}, {-h, -h}, 0}}};
  auto const irreps = irreps_of({1, 1, 1});
  expect_equal(std::ranges::find(irreps, "F1", &Irrep::name)->matrix(mirror), {1, {{0, 1}}});
}

TEST(Isospin, HasTheTextbookCoefficients) {
  EXPECT_NEAR(clebsch_gordan(1, -1, 1, 1, 0), -std::sqrt(0.5), rounding);
  EXPECT_NEAR(clebsch_gordan(2, 0, 1, 1, 1), -std::sqrt(1. / 3), rounding);
  EXPECT_NEAR(clebsch_gordan(2, 0, 2, 0, 4), std::sqrt(2. / 3), rounding);
  EXPECT_EQ(clebsch_gordan(2, 0, 2, 0, 6), 0);
}

TEST(Isospin, CouplingsAreAnOrthonormalBasis) {
  std::vector<IsospinState> all;
  for (int total = 0; total <= 9; ++total)
    std::ranges::move(couple({3, 2, 2}, total, 1), std::back_inserter(all));
  ASSERT_EQ(all.size(), 8);  // the products with a third component of 1/2
  for (auto const& a : all) {
    for (auto const& b : all) {
      double overlap = 0;
      for (auto const& [members, value] : a)
        overlap += b.contains(members) ? value * b.at(members) : 0;
      EXPECT_NEAR(overlap, &a == &b ? 1 : 0, rounding);
    }
  }
}
}  // namespace
}  // namespace quarkloom::physics::irreps_tests
