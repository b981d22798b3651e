// Each irrep is the action on a simple object: a vector, a quadratic form or a product of spinors.
#include "physics/irreps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace quarkloom::physics {
namespace {
using Element = CubicElement const&;
using Vector = std::array<double, 3>;
using std::numbers::sqrt2;
using std::numbers::sqrt3;

SmallMatrix number(Complex z) { return {1, {z}}; }

SmallMatrix rotation(Element g) {
  SmallMatrix result{3};
  for (int k = 0; k < 9; ++k) result(k / 3, k % 3) = g.parity * g.axes.at(k % 3).at(k / 3);
  return result;
}

/// The part of a 3 x 3 matrix within the plane of two orthonormal vectors.
SmallMatrix within(std::array<Vector, 2> const& plane, SmallMatrix const& matrix) {
  SmallMatrix result{2};
  for (int k = 0; k < 4; ++k) {
    for (int j = 0; j < 9; ++j)
      result(k / 2, k % 2) +=
          plane.at(k / 2).at(j / 3) * matrix(j / 3, j % 3) * plane.at(k % 2).at(j % 3);
  }
  return result;
}

Complex determinant(SmallMatrix const& m) { return m(0, 0) * m(1, 1) - m(0, 1) * m(1, 0); }

/// On 2 z^2 - x^2 - y^2 and x^2 - y^2.
SmallMatrix on_squares(Element g) {
  SmallMatrix permutation = rotation(g);
  for (auto& entry : permutation.entries) entry *= entry;
  double const sixth = 1 / (sqrt2 * sqrt3);
  return within({{{-sixth, -sixth, 2 * sixth}, {1 / sqrt2, -1 / sqrt2, 0}}}, permutation);
}

std::vector<Irrep> at_rest() {
  auto const odd = [](Element g) { return determinant(on_squares(g)); };
  std::vector<Irrep> const even{{"A1", false, [](Element) { return number(1); }},
                                {"A2", false, [=](Element g) { return number(odd(g)); }},
                                {"E", false, on_squares},
                                {"T1", false, rotation},
                                {"T2", false, [=](Element g) { return odd(g) * rotation(g); }},
                                {"G1", true, [](Element g) { return g.spinor; }},
                                {"G2", true, [=](Element g) { return odd(g) * g.spinor; }},
                                {"H", true, [](Element g) { return on_spin(3, g.spinor); }}};
  std::vector<Irrep> all;
  for (auto const& irrep : even) {
    all.push_back({irrep.name + 'g', irrep.half_integer, irrep.matrix});
    all.push_back({irrep.name + 'u', irrep.half_integer,
                   [irrep](Element g) { return Complex(g.parity) * irrep.matrix(g); }});
  }
  return all;
}

/// Takes x, y and z to two axes across a standard momentum, and its direction.
SmallMatrix standard_frame(int nonzero) {
  // From z to (0,0,1), (0,1,1) and (1,1,1): about x, and then about z.
  double const tilt = std::acos(1 / std::sqrt(nonzero));
  Complex const turn = std::polar(1.0, nonzero == 3 ? std::numbers::pi / 8 : 0);
  Complex const sine(0, std::sin(tilt / 2));
  return SmallMatrix{2, {turn, 0, 0, std::conj(turn)}} *
         SmallMatrix{2, {std::cos(tilt / 2), sine, sine, std::cos(tilt / 2)}};
}

std::vector<Irrep> moving(SmallMatrix const& frame, int nonzero) {
  auto const spinor = [=](Element g) { return adjoint(frame) * g.spinor * frame; };
  // On the two axes across the momentum, from U sigma_j U^dagger = R_ij sigma_i.
  auto const across = [=](Element g) {
    SmallMatrix const u = spinor(g);
    Complex const x = (u * SmallMatrix{2, {0, 1, 1, 0}} * adjoint(u))(1, 0);
    Complex const y = (u * SmallMatrix{2, {0, {0, -1}, {0, 1}, 0}} * adjoint(u))(1, 0);
    return Complex(g.parity) * SmallMatrix{2, {x.real(), y.real(), x.imag(), y.imag()}};
  };
  auto const xx_minus_yy = [=](Element g) {
    return std::norm(across(g)(0, 0)) - std::norm(across(g)(1, 0));
  };
  // Helicity 3/2 plus or minus helicity -3/2.
  auto const stretched = [=](double sign) {
    return [=](Element g) {
      auto const h = on_spin(3, spinor(g));
      return number(h(0, 0) + sign * h(0, 3));
    };
  };
  std::vector<Irrep> all{{"A1", false, [](Element) { return number(1); }},
                         {"A2", false, [=](Element g) { return number(determinant(across(g))); }}};
  if (nonzero == 1) {
    all.insert(
        all.end(),
        {{"B1", false, [=](Element g) { return number(xx_minus_yy(g)); }},
         {"B2", false, [=](Element g) { return number(xx_minus_yy(g) * determinant(across(g))); }},
         {"E", false, across},
         {"G1", true, spinor},
         {"G2", true, [=](Element g) { return Complex(xx_minus_yy(g)) * spinor(g); }}});
  } else if (nonzero == 2) {
    all.insert(all.end(), {{"B1", false, [=](Element g) { return number(across(g)(0, 0)); }},
                           {"B2", false, [=](Element g) { return number(across(g)(1, 1)); }},
                           {"G", true, spinor}});
  } else {
    all.insert(all.end(), {{"E", false, across},
                           {"F1", true, stretched(1)},
                           {"F2", true, stretched(-1)},
                           {"G", true, spinor}});
  }
  return all;
}

/// A frame that has only a mirror. `frame` takes z to its normal, along which F1 has spin up.
std::vector<Irrep> in_mirror(SmallMatrix const& frame) {
  auto const spin = [=](int k) {
    return [=](Element g) { return number((adjoint(frame) * g.spinor * frame)(k, k)); };
  };
  return {{"A1", false, [](Element) { return number(1); }},
          {"A2", false, [](Element g) { return number(g.parity); }},
          {"F1", true, spin(0)},
          {"F2", true, spin(1)}};
}

/// Takes z to x for (0,n,m), and to x - y for (n,n,m).
SmallMatrix mirror_frame(Momentum const& standard) {
  Complex const turn = std::polar(1.0, standard[0] == 0 ? 0 : std::numbers::pi / 8);
  return SmallMatrix{2, {turn, 0, 0, std::conj(turn)}} *
         SmallMatrix{2, {1 / sqrt2, -1 / sqrt2, 1 / sqrt2, 1 / sqrt2}};
}
}  // namespace

std::vector<Irrep> irreps_of(Momentum const& momentum) {
  int const nonzero = 3 - static_cast<int>(std::ranges::count(momentum, 0));
  if (nonzero == 0) return at_rest();
  auto const orientation = orientation_of(momentum);
  if (!orientation) return {};
  if (little_group(momentum).size() == 2)
    return in_mirror(orientation->rotation.spinor * mirror_frame(orientation->standard));
  return moving(orientation->rotation.spinor * standard_frame(nonzero), nonzero);
}
}  // namespace quarkloom::physics
