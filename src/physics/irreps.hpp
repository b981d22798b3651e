// physics/irreps.hpp: the irreducible representations of a momentum's little group.
// docs/operators.md states their names and rows.
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "physics/cubic_group.hpp"

namespace quarkloom::physics {
struct Irrep {
  std::string name;
  bool half_integer = false;
  std::function<SmallMatrix(CubicElement const&)> matrix;  // unitary

  [[nodiscard]] int rows() const { return matrix({}).size; }
};

/// None unless the momentum has an orientation_of().
[[nodiscard]] std::vector<Irrep> irreps_of(Momentum const& momentum);
}  // namespace quarkloom::physics
