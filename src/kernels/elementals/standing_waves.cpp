#include "kernels/elementals/standing_waves.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

namespace quarkloom::kernels {
namespace {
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

using Waves = std::array<std::size_t, 3>;

/// exp(-ipx) = cos(|p|x) - i sign(p) sin(|p|x) along each axis.
std::vector<std::pair<Waves, Complex>> waves_of(Triple const& p) {
  std::vector<std::pair<Waves, Complex>> terms{{{}, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    if (p[axis] == 0) continue;
    for (auto [waves, coefficient] : std::exchange(terms, {})) {
      waves[axis] = 2 * std::abs(p[axis]) - 1;
      terms.emplace_back(waves, coefficient);
      ++waves[axis];
      terms.emplace_back(waves, coefficient * Complex(0, p[axis] > 0 ? -1 : 1));
    }
  }
  return terms;
}
}  // namespace

StandingWaves::StandingWaves(Triple const& extents, std::span<Triple const> momenta)
    : lattice(extents) {
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> planar;
  std::map<Waves, std::size_t> spatial;
  for (auto const& p : momenta) {
    auto& own = terms.emplace_back();
    for (auto const& [waves, coefficient] : waves_of(p)) {
      auto const [x, y, z] = waves;
      if (planar.try_emplace({x, y}, in_plane.size()).second) in_plane.push_back({x, y});
      if (spatial.try_emplace(waves, in_space.size()).second)
        in_space.push_back({planar.at({x, y}), z});
      own.push_back({spatial.at(waves), coefficient});
      harmonics = std::max(harmonics, x / 2);
      width = std::max({width, x + 1, y + 1, z + 1});
    }
  }
  for (int axis = 0; axis < 3; ++axis) values[axis] = tabulate(lattice[axis], width);
}
}  // namespace quarkloom::kernels
