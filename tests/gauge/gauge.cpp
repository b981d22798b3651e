#include <gtest/gtest.h>

#include <cmath>

#include "gauge/stout.hpp"
#include "sample/fields.hpp"
#include "sample/random.hpp"

namespace quarkloom::sample {
namespace {
double distance_from_su3(gauge::GaugeField const& field) {
  double largest = 0;
  for (auto const& links : field.links) {
    for (auto const& u : links) {
      for (auto const entry : (u * gauge::adjoint(u) + -1.0 * gauge::unit_link).entries) {
        largest = std::max(largest, std::abs(entry));
      }
      // By the theorem of Cayley and Hamilton.
      Complex const t = gauge::trace(u);
      Complex const det =
          (t * t * t - 3.0 * t * gauge::trace(u * u) + 2.0 * gauge::trace(u * u * u)) / 6.0;
      largest = std::max(largest, std::abs(det - 1.0));
    }
  }
  return largest;
}

TEST(MarkovChain, PlaquetteHasItsPublishedValue) {
  MarkovChain chain(6, 6, 5.7, 1);
  chain.advance(30, 1);
  constexpr int count = 80;
  double mean = 0;
  for (int k = 0; k < count; ++k) {
    chain.advance(1, 1);
    mean += gauge::plaquette(chain.field()) / count;
  }
  // The mean scatters by 0.001, and a beta of 5.65 or 5.75 would move it by 0.01.
  EXPECT_NEAR(mean, 0.5492, 0.003);
}

TEST(MarkovChain, LinksStayInSu3AndSmearingSmoothsThem) {
  auto const field = test::rough_field();
  auto const smooth = gauge::smeared(field, {4, 0.14}, 1);
  EXPECT_LT(distance_from_su3(field), 1e-13);
  EXPECT_LT(distance_from_su3(smooth), 1e-13);
  EXPECT_GT(gauge::plaquette(smooth), gauge::plaquette(field) + 0.1);
}

TEST(Stout, OfOneTurnedLinkIsTheExponentialOfItsAngle) {
  // Among unit links, S = 4. So each step turns an angle a by -4 rho sin(a).
  for (double const rho : {0.1, gauge::largest_rho}) {
    gauge::GaugeField field({3, 4, 5}, 1);
    double const angle = 1.3;
    field.links[7][1](0, 0) = std::polar(1.0, angle);
    field.links[7][1](2, 2) = std::polar(1.0, -angle);
    auto const link = gauge::smeared(field, {1, rho}, 2).links[7][1];
    EXPECT_LT(std::abs(link(0, 0) - std::polar(1.0, angle - 4 * rho * std::sin(angle))), 1e-14);
    EXPECT_LT(std::abs(link(1, 1) - 1.0), 1e-14);
  }
}

TEST(Stout, KeepsUnitLinksAndThoseAlongTime) {
  gauge::GaugeField const unit({2, 3, 1}, 2);
  EXPECT_TRUE(gauge::smeared(unit, {3, 0.2}, 1).links == unit.links);
  auto const field = test::rough_field();
  EXPECT_TRUE(gauge::smeared(field, {3, 0.2}, 1).links[5][3] == field.links[5][3]);
}

TEST(Random, ExponentialsHaveTheirFirstMoments) {
  constexpr int count = 100'000;
  Random random{3};
  double mean = 0;
  double mean_square = 0;
  for (int k = 0; k < count; ++k) {
    double const x = random.exponential();
    mean += x / count;
    mean_square += x * x / count;
  }
  // Four standard errors, from the variances 1 and 20.
  EXPECT_NEAR(mean, 1, 4 * std::sqrt(1.0 / count));
  EXPECT_NEAR(mean_square, 2, 4 * std::sqrt(20.0 / count));
}
}  // namespace
}  // namespace quarkloom::sample
