#include "physics/cubic_group.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace quarkloom::physics {
namespace {
/// The parts of a spinor's entries are square roots of quarters. This removes the products'
/// rounding.
double exact(double x) { return std::copysign(std::sqrt(std::round(4 * x * x) / 4), x); }

std::vector<CubicElement> generate() {
  constexpr double h = std::numbers::sqrt2 / 2;
  std::array<CubicElement, 3> const generators{{
      {{{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}},
       1,
       {2, {{h, -h}, 0, 0, {h, h}}}},                                 // a quarter turn about z
      {{{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}}, 1, {2, {h, -h, h, h}}},  // and about y
      {{{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}, -1},
  }};
  std::vector<CubicElement> group(1);
  for (std::size_t k = 0; k < group.size(); ++k) {
    for (auto const& generator : generators) {
      CubicElement next = generator * group[k];
      for (auto& entry : next.spinor.entries) entry = {exact(entry.real()), exact(entry.imag())};
      if (std::ranges::count(group, next.axes, &CubicElement::axes) == 0)
        group.push_back(std::move(next));
    }
  }
  return group;
}
}  // namespace

Momentum CubicElement::operator()(Momentum const& p) const {
  Momentum image{};
  for (std::size_t k = 0; k < 3; ++k)
    image[k] = axes[0][k] * p[0] + axes[1][k] * p[1] + axes[2][k] * p[2];
  return image;
}

CubicElement operator*(CubicElement const& a, CubicElement const& b) {
  return {{a(b.axes[0]), a(b.axes[1]), a(b.axes[2])}, a.parity * b.parity, a.spinor * b.spinor};
}

// A state with k spinors down is the polynomial up^(n - k) down^k / sqrt((n - k)! k!).
SmallMatrix on_spin(int twice_spin, SmallMatrix const& spinor) {
  std::vector<double> binomials{1};
  for (int k = 0; k < twice_spin; ++k)
    binomials.push_back(binomials[k] * (twice_spin - k) / (k + 1));
  SmallMatrix result{twice_spin + 1};
  for (int column = 0; column <= twice_spin; ++column) {
    result(0, column) = 1;
    for (int factor = 0; factor < twice_spin; ++factor) {
      int const from = factor < column ? 1 : 0;
      for (int row = factor; row >= 0; --row) {
        result(row + 1, column) += result(row, column) * spinor(1, from);
        result(row, column) *= spinor(0, from);
      }
    }
    for (int row = 0; row <= twice_spin; ++row)
      result(row, column) *= std::sqrt(binomials[column] / binomials[row]);
  }
  return result;
}

SmallMatrix rotation_from_z(Momentum const& momentum) {
  auto const [x, y, z] = momentum;
  double const half_tilt = std::atan2(std::hypot(x, y), z) / 2;
  Complex const turn = std::polar(1.0, -std::atan2(y, x) / 2);
  return SmallMatrix{2, {turn, 0, 0, std::conj(turn)}} *
         SmallMatrix{
             2,
             {std::cos(half_tilt), -std::sin(half_tilt), std::sin(half_tilt), std::cos(half_tilt)}};
}

std::vector<CubicElement> little_group(Momentum const& momentum) {
  static auto const all = generate();
  auto group = all;
  std::erase_if(group, [&](CubicElement const& g) { return g(momentum) != momentum; });
  return group;
}

std::optional<Orientation> orientation_of(Momentum const& momentum) {
  Momentum standard = momentum;
  for (int& component : standard) component = std::abs(component);
  std::ranges::sort(standard);
  if (standard[0] > 0 && standard[0] != standard[1]) {
    if (standard[1] != standard[2]) return {};
    std::swap(standard[0], standard[2]);
  }
  for (auto const& g : little_group({})) {
    if (g.parity == 1 && g(standard) == momentum) return Orientation{standard, g};
  }
  return {};
}
}  // namespace quarkloom::physics
