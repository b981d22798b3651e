#include "sample/solver.hpp"

#include <gmock/gmock.h>

#include "commands/sample/sample.hpp"
#include "sample/fields.hpp"

namespace quarkloom::sample::solver_tests {
namespace {
using physics::spins;
constexpr auto basis = physics::GammaBasis::degrand_rossi;
constexpr double kappa = 0.16;

/// Lane k is 1 in one component of one site, and the last lane is empty.
QuarkField<double> point_sources(gauge::Lattice const& lattice) {
  auto sources = zero_field<double>(lattice);
  for (int lane = 0; lane + 1 < quark_lanes; ++lane) {
    sources[lane % 2][lane * 97].set(lane, 1);
  }
  return sources;
}

/// |b - (1 - kappa H) x|, with H written out in dense spin matrices.
double residual(gauge::GaugeField const& field, double hopping_parameter,
                QuarkField<double> const& b, QuarkField<double> const& x, int lane) {
  gauge::Lattice const& lattice = field.lattice;
  auto const at = [&](QuarkField<double> const& quark, int site, int component) {
    return quark[lattice.parity(site)][site / 2 * components + component].get(lane);
  };
  std::vector<Complex> values(static_cast<std::size_t>(lattice.sites()) * components);
  for (int mu = 0; mu < gauge::dimensions; ++mu) {
    auto const forward = physics::unit_matrix() + -1.0 * physics::gamma(mu + 1, basis);
    auto const backward = physics::unit_matrix() + physics::gamma(mu + 1, basis);
    for (int site = 0; site < lattice.sites(); ++site) {
      int const next = lattice.up(site, mu);
      double const factor =
          mu == gauge::time_axis && next < site ? -hopping_parameter : hopping_parameter;
      for (int k = 0; k < components * components; ++k) {
        auto const [m, n] = std::array{k / components, k % components};
        Complex const link = factor * field.links[site][mu](m % 3, n % 3);
        values[components * site + m] += forward(m / 3, n / 3) * link * at(x, next, n);
        values[components * next + n] += backward(n / 3, m / 3) * std::conj(link) * at(x, site, m);
      }
    }
  }
  double sum = 0;
  for (int k = 0; k < std::ssize(values); ++k) {
    auto const [site, c] = std::array{k / components, k % components};
    sum += std::norm(values[k] + at(b, site, c) - at(x, site, c));
  }
  return std::sqrt(sum);
}

TEST(Solver, TrueResidualMeetsTheTolerance) {
  auto const field = test::rough_field();
  auto const b = point_sources(field.lattice);
  Solver solver(field.lattice);
  for (double const tolerance : {1e-5, 1e-13}) {
    auto const& x = solver.solve({field, kappa}, b, tolerance);
    for (int const lane : {0, 7, 14, 15}) {
      EXPECT_LT(residual(field, kappa, b, x, lane), tolerance) << lane;
    }
    EXPECT_GT(residual(field, kappa + 0.001, b, x, 0), 1e-3);
  }
}

TEST(Solver, SaysSoIfItCannotConverge) {
  auto const field = test::rough_field();
  EXPECT_THAT(
      [&] { Solver(field.lattice).solve({field, kappa}, point_sources(field.lattice), 1e-20); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("did not converge")));
}

TEST(Perambulators, AreG5Hermitian) {
  constexpr int nt = 4;
  constexpr int n = 5;  // leaves lanes empty
  auto const field = test::rough_field();
  auto const data =
      perambulators(field, commands::eigenvectors(field, n, 1).values, {kappa, 1e-13, {0, 3}}, 1);
  auto const tau = [&](int t, int t0, int alpha, int beta, int i, int j) {
    return data.sources.at(
        t0)[((((t - t0 + nt) % nt * spins + alpha) * spins + beta) * n + i) * n + j];
  };
  auto const g5 = physics::gamma(5, basis);
  double with_g5 = 0;
  double without = 0;
  for (int k = 0; k < spins * spins * n * n; ++k) {
    auto const [a, b, i, j] = std::array{k % spins, k / spins % spins, k / 16 % n, k / 16 / n};
    Complex const reversed = std::conj(tau(3, 0, b, a, j, i));
    with_g5 = std::max(with_g5, std::abs(tau(0, 3, a, b, i, j) - g5(a, a) * reversed * g5(b, b)));
    without = std::max(without, std::abs(tau(0, 3, a, b, i, j) - reversed));
  }
  EXPECT_LT(with_g5, 1e-12);
  EXPECT_GT(without, 1e-2);
}
}  // namespace
}  // namespace quarkloom::sample::solver_tests
