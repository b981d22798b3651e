// kernels/elementals/standing_waves.hpp: a projection on momenta, taken apart into one real sum for
// each axis.
#pragma once
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom::kernels {
using Triple = std::array<int, 3>;  // x, y, z

/// Along an axis, wave 0 is 1, wave 2m - 1 is cos(2 pi m x / L) and wave 2m is the sine. Each
/// exp(-ip.x) is a sum of at most eight products of three waves, and a whole shell has as many of
/// those as momenta.
struct StandingWaves {
  /// A wave along one axis, times an entry of the list for the axes before it.
  struct Product {
    std::size_t earlier, wave;
  };
  struct Term {
    std::size_t product;  // in `in_space`
    Complex coefficient;
  };

  StandingWaves(Triple const& extents, std::span<Triple const> momenta);

  [[nodiscard]] double const* at(int axis, std::size_t position) const {
    return &values[axis][position * width];
  }

  Triple lattice;
  std::size_t harmonics = 0;  // the largest m along x
  std::size_t width = 1;      // the waves that `values` has for each position
  std::array<std::vector<double>, 3> values;
  std::vector<Product> in_plane, in_space;
  std::vector<std::vector<Term>> terms;  // of each momentum
};
}  // namespace quarkloom::kernels
