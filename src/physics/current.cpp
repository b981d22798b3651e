#include "physics/current.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace quarkloom::physics {
SpinMatrix gamma_product(int n) {
  SpinMatrix product = unit_matrix();
  for (int mu = 1; n > 0; ++mu, n /= 2) {
    if (n % 2 == 1) product = product * gamma(mu);
  }
  return product;
}

std::map<int, Complex> in_gamma_products(SpinMatrix const& matrix) {
  double const largest =
      std::abs(std::ranges::max(matrix.entries, {}, [](Complex z) { return std::abs(z); }));
  std::map<int, Complex> shares;
  for (int n = 0; n < gammas; ++n) {
    auto const product = adjoint(gamma_product(n)) * matrix;
    Complex share;
    for (int k = 0; k < spins; ++k) share += product(k, k) / double{spins};
    if (std::abs(share) > 1e-14 * largest) shares[n] = share;
  }
  return shares;
}

int sign_when_mirrored(int gamma) {
  auto const g = gamma_product(gamma);
  return physics::gamma(5) * adjoint(g) * physics::gamma(5) == g ? 1 : -1;
}

int sign_when_reflected(int gamma) {
  auto const g = gamma_product(gamma);
  auto const reflection = physics::gamma(4) * physics::gamma(5);
  return adjoint(reflection) * g * reflection == g ? 1 : -1;
}

std::string name_of(Bilinear const& bilinear) {
  return fmt::format("{}/gamma_{}/p_{}", bilinear.kernel, bilinear.gamma,
                     fmt::join(bilinear.momentum, "_"));
}
}  // namespace quarkloom::physics
