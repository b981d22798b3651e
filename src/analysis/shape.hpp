// analysis/shape.hpp: the time dependence of one real correlator at positive separations.
#pragma once
#include <cmath>

#include "analysis/data.hpp"

namespace quarkloom::analysis {
struct Shape {
  int period = 0;
  int mirror = 0;               // each state is exp(-E t) + mirror exp(-E (period - t))
  bool other_backward = false;  // a backward state of any energy and amplitude may be there too
  Thermal thermal = Thermal::none;
  int hadrons = 1;

  /// One state at `time`, in units of its forward part at `origin`.
  [[nodiscard]] double state(double energy, int time, int origin) const {
    double const forward = std::exp(-energy * (time - origin));
    return mirror == 0 ? forward : forward + mirror * std::exp(-energy * (period - time - origin));
  }

  /// The derivative of that by the energy.
  [[nodiscard]] double slope(double energy, int time, int origin) const {
    double const forward = -(time - origin) * std::exp(-energy * (time - origin));
    int const back = period - time - origin;
    return mirror == 0 ? forward : forward - mirror * back * std::exp(-energy * back);
  }
};

/// The energy of a single state for which C(early) / C(late) is `ratio`; NaN if there is none.
[[nodiscard]] double effective_mass(Shape const& shape, double ratio, int early, int late);
}  // namespace quarkloom::analysis
