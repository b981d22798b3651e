// kernels/elementals/standing_waves.hpp: a projection on momenta, taken apart into one real sum for
// each axis.
#pragma once
#include <array>
#include <cstddef>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom::kernels {
using Triple = std::array<int, 3>;  // x, y, z

/// Along an axis, wave 0 is 1, wave 2m - 1 is cos(2 pi m x / L) and wave 2m is the sine. There are
/// as many products of three waves as momenta, and each exp(-ip.x) is a sum of at most eight.
struct StandingWaves {
  /// A wave along one axis, times an entry of the list for the axes before it.
  struct Product {
    std::size_t earlier, wave;
  };
  struct Term {
    std::size_t product;  // in `in_space`
    Complex coefficient;
  };

  /// Takes the momenta with p^2 <= max_p2, and no component beyond half the lattice's extent.
  StandingWaves(Triple const& extents, int max_p2);

  [[nodiscard]] double const* at(int axis, std::size_t position) const {
    return &values[axis][position * width];
  }

  Triple lattice;
  std::vector<Triple> momenta;  // sorted, so that -p is as far from the end as p from the start
  std::size_t harmonics;        // the largest m along x
  std::size_t width;            // the waves that `values` has for each position
  std::array<std::vector<double>, 3> values;
  std::vector<Product> in_plane, in_space;
  std::vector<std::vector<Term>> terms;  // of each momentum
};
}  // namespace quarkloom::kernels
