// analysis/scattering/kinematics.hpp: dispersion relations, and energies in the centre-of-mass
// frame.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/results.hpp"

namespace quarkloom::analysis {
/// What the files do not record.
struct Scales {
  std::optional<int> extent;         // --extent: L, in spatial sites
  std::optional<double> anisotropy;  // --anisotropy: the spatial spacing over the temporal one
  std::optional<double> spacing;     // --spacing: the temporal one, in fm

  /// Throws InputError for values out of range.
  void check() const;
  /// Needs the spacing, whose own error is left out.
  [[nodiscard]] Estimate in_mev(Estimate energy) const;
};

/// E^2 = mass^2 + slope p^2, with p in units of 2 pi / L.
struct Dispersion {
  std::string species;
  std::vector<Point> points;  // E^2 at each p^2
  Estimate mass;
  Estimate slope;
  double chi2 = 0;  // of the points, as if they were independent
  /// With an extent. The speed is 1 at the given anisotropy, and the other makes it so.
  std::optional<Estimate> speed_of_light, anisotropy;
};

struct Kinematics {
  std::vector<Dispersion> dispersions;
  std::optional<Observable> unit_p2;  // the square of the least momentum, in the units of energies
  std::vector<std::string> notes;
};

[[nodiscard]] Kinematics kinematics_of(std::span<Single const> singles, Scales const& scales);

/// Of the levels and the free levels, where the frame and the unit of momentum are known.
void add_centre_of_mass(Kinematics const& kinematics, Results& results);
}  // namespace quarkloom::analysis
