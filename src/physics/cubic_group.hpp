// physics/cubic_group.hpp: the rotations and reflections of a cube, as they act on states.
#pragma once
#include <array>
#include <optional>
#include <vector>

#include "physics/operator.hpp"
#include "physics/small_matrix.hpp"

namespace quarkloom::physics {
/// An element of the double group: a rotation, and perhaps the inversion.
struct CubicElement {
  std::array<Momentum, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // the images of x, y and z
  int parity = 1;
  SmallMatrix spinor{2, {1, 0, 0, 1}};  // exp(-i angle axis.sigma / 2)

  [[nodiscard]] Momentum operator()(Momentum const& p) const;
};

/// First b, then a.
[[nodiscard]] CubicElement operator*(CubicElement const& a, CubicElement const& b);

/// The action of a spinor matrix on the states of a spin, from the highest component down.
[[nodiscard]] SmallMatrix on_spin(int twice_spin, SmallMatrix const& spinor);

/// The spinor matrix of a rotation that takes z to the direction of the momentum.
[[nodiscard]] SmallMatrix rotation_from_z(Momentum const& momentum);

/// Those of the 48 that keep `momentum`, the identity first. Each stands for both signs of its
/// spinor.
[[nodiscard]] std::vector<CubicElement> little_group(Momentum const& momentum);

struct Orientation {
  Momentum standard{};    // (0,n,m) with 0 <= n <= m, or (n,n,m) with both positive
  CubicElement rotation;  // from there to the momentum
};

/// None if the components have three different sizes, and none is zero.
[[nodiscard]] std::optional<Orientation> orientation_of(Momentum const& momentum);
}  // namespace quarkloom::physics
