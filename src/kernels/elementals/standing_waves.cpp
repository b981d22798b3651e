#include "kernels/elementals/standing_waves.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace quarkloom::kernels {
namespace {
/// A positive component stands for its cosine, and a negative one for the sine.
std::size_t wave_of(int component) { return component > 0 ? 2 * component - 1 : -2 * component; }

std::vector<double> tabulate(std::size_t extent, std::size_t width) {
  std::vector<double> values(extent * width);
  for (std::size_t x = 0; x < extent; ++x) {
    for (std::size_t wave = 0; wave < width; ++wave) {
      std::size_t const steps = (wave + 1) / 2 * x % extent;
      double const angle = 2 * std::numbers::pi * steps / extent;
      values[x * width + wave] = wave > 0 && wave % 2 == 0 ? std::sin(angle) : std::cos(angle);
    }
  }
  return values;
}

/// exp(-ipx) = cos(|p|x) - i sign(p) sin(|p|x) along each axis.
std::vector<StandingWaves::Term> terms_of(Triple const& p, std::vector<Triple> const& momenta) {
  std::vector<StandingWaves::Term> terms;
  for (std::size_t k = 0; k < momenta.size(); ++k) {
    Complex coefficient = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(momenta[k][axis]) != std::abs(p[axis])) coefficient = 0;
      if (momenta[k][axis] < 0) coefficient *= Complex(0, p[axis] > 0 ? -1 : 1);
    }
    if (coefficient != 0.0) terms.push_back({k, coefficient});
  }
  return terms;
}
}  // namespace

StandingWaves::StandingWaves(Triple const& extents, int max_p2) : lattice(extents) {
  auto const reach = [&](int axis, int p2) {
    return std::min(lattice[axis] / 2, static_cast<int>(std::sqrt(p2)));
  };
  for (int x = -reach(0, max_p2); x <= reach(0, max_p2); ++x) {
    for (int y = -reach(1, max_p2 - x * x); y <= reach(1, max_p2 - x * x); ++y) {
      int const last = reach(2, max_p2 - x * x - y * y);
      for (int z = -last; z <= last; ++z) {
        momenta.push_back({x, y, z});
        in_space.push_back({in_plane.size(), wave_of(z)});
      }
      in_plane.push_back({wave_of(x), wave_of(y)});
    }
  }
  harmonics = reach(0, max_p2);
  width = 1 + 2 * std::max({reach(0, max_p2), reach(1, max_p2), reach(2, max_p2)});
  for (int axis = 0; axis < 3; ++axis) values[axis] = tabulate(lattice[axis], width);
  for (auto const& p : momenta) terms.push_back(terms_of(p, momenta));
}
}  // namespace quarkloom::kernels
