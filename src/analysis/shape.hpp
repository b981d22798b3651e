// analysis/shape.hpp: the time dependence of one real correlator at positive separations.
#pragma once
#include <cmath>
#include <cstdint>
#include <vector>

#include "analysis/data.hpp"
#include "analysis/observable.hpp"

namespace quarkloom::analysis {
enum class TermKind : std::uint8_t {
  state,
  oscillating,  // a state times (-1)^t, as staggered quarks give
  backward,     // rises towards the period, with an energy of its own
  thermal,      // like a state, but of a known energy
};

struct Shape {
  int period = 0;
  int mirror = 0;               // each state is exp(-E t) + mirror exp(-E (period - t))
  bool other_backward = false;  // a backward state of any energy and amplitude may be there too
  Thermal thermal = Thermal::none;
  int hadrons = 1;
  bool oscillates = false;
  /// Of the thermal terms, the most important first. If none is known, fits try a constant.
  std::vector<Estimate> thermal_energies;

  /// A term at `time`, in a window from `first` to `last`; or with `is_slope` its derivative by the
  /// energy.
  [[nodiscard]] double term(TermKind kind, double energy, int time, int first, int last,
                            bool is_slope = false) const {
    if (kind == TermKind::backward)
      return (is_slope ? time - last : 1) * std::exp(energy * (time - last));
    if (kind == TermKind::thermal && energy == 0) return is_slope ? 0 : 1;
    double const sign = kind == TermKind::oscillating && time % 2 != 0 ? -1 : 1;
    return sign * (is_slope ? slope(energy, time, first) : state(energy, time, first));
  }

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
