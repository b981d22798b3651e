#include "physics/spin.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace quarkloom::physics::spin_tests {
namespace {
constexpr Complex i{0, 1};

double distance(SpinMatrix const& a, SpinMatrix const& b) {
  double largest = 0;
  for (auto const entry : (a + Complex{-1} * b).entries) largest = std::max(largest, abs(entry));
  return largest;
}

// Entries are 0, +-1 and +-i, so the algebra holds exactly.
class GammaAlgebra : public testing::TestWithParam<GammaBasis> {
 protected:
  static SpinMatrix g(int mu) { return gamma(mu, GetParam()); }
};

TEST_P(GammaAlgebra, AllFiveAreHermitianAndAnticommute) {
  for (int mu = 1; mu <= 5; ++mu) {
    EXPECT_EQ(adjoint(g(mu)), g(mu)) << mu;
    for (int nu = 1; nu <= 5; ++nu) {
      EXPECT_EQ(g(mu) * g(nu) + g(nu) * g(mu), (mu == nu ? 2.0 : 0.0) * unit_matrix()) << mu << nu;
    }
  }
}

TEST_P(GammaAlgebra, ChargeConjugationGivesMinusTheTranspose) {
  auto const c = g(2) * g(4);
  for (int mu = 1; mu <= 4; ++mu) {
    auto transpose = adjoint(g(mu));
    for (auto& entry : transpose.entries) entry = std::conj(entry);
    EXPECT_EQ(c * g(mu) * adjoint(c), Complex{-1} * transpose) << mu;
  }
}

TEST_P(GammaAlgebra, AUnitaryMatrixLeadsToTheDiracPauliBasis) {
  auto const u = to_dirac_pauli(GetParam());
  constexpr double rounding = 1e-15;  // of 1/sqrt(2), squared
  EXPECT_LT(distance(u * adjoint(u), unit_matrix()), rounding);
  for (int mu = 1; mu <= 5; ++mu) {
    EXPECT_LT(distance(u * g(mu) * adjoint(u), gamma(mu)), rounding) << mu;
  }
}

INSTANTIATE_TEST_SUITE_P(BothBases, GammaAlgebra,
                         testing::Values(GammaBasis::dirac_pauli, GammaBasis::degrand_rossi));

// The algebra leaves signs open, and files depend on them.
TEST(Gamma, DiracPauliMatricesAreAsDocumented) {
  EXPECT_EQ(gamma(1), (SpinMatrix{{0, 0, 0, -i, 0, 0, -i, 0, 0, i, 0, 0, i, 0, 0, 0}}));
  EXPECT_EQ(gamma(2), (SpinMatrix{{0, 0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0}}));
  EXPECT_EQ(gamma(3), (SpinMatrix{{0, 0, -i, 0, 0, 0, 0, i, i, 0, 0, 0, 0, -i, 0, 0}}));
  EXPECT_EQ(gamma(4), (SpinMatrix{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1}}));
}

TEST(Gamma, DeGrandRossiMatricesAreAsDocumented) {
  auto const g = [](int mu) { return gamma(mu, GammaBasis::degrand_rossi); };
  EXPECT_EQ(g(1), (SpinMatrix{{0, 0, 0, i, 0, 0, i, 0, 0, -i, 0, 0, -i, 0, 0, 0}}));
  EXPECT_EQ(g(2), (SpinMatrix{{0, 0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0}}));
  EXPECT_EQ(g(3), (SpinMatrix{{0, 0, i, 0, 0, 0, 0, -i, -i, 0, 0, 0, 0, i, 0, 0}}));
  EXPECT_EQ(g(4), (SpinMatrix{{0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0}}));
  EXPECT_EQ(g(5), (SpinMatrix{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1}}));
}
}  // namespace
}  // namespace quarkloom::physics::spin_tests
