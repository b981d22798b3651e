// gauge/stout.hpp: stout smearing of the spatial links within each time slice.
#pragma once
#include "gauge/gauge_field.hpp"

namespace quarkloom::gauge {
struct Stout {
  int steps = 0;
  double rho = 0;
};

/// Exponentials are exact to rounding up to this rho, if the links are unitary.
inline constexpr double largest_rho = 1;

/// Nothing is projected back onto SU(3).
[[nodiscard]] GaugeField smeared(GaugeField field, Stout stout, int threads);
}  // namespace quarkloom::gauge
