// analysis/fit/tower.hpp: a constrained fit (G. P. Lepage et al., Nucl. Phys. Proc. Suppl. 106, 12)
// of a level and more states above it than the data could fix.
#pragma once
#include "analysis/fit/window.hpp"

namespace quarkloom::analysis {
struct TowerPriors {
  double gap = 0;        // each lies within a factor of about 2 of this
  double amplitude = 0;  // over the level's, at separation 0
  /// Each amplitude is then within a factor of about 4.5 of that, or else as large with either
  /// sign.
  bool is_positive = true;
};

/// `guess` has the level and then any other terms, from a window that began at `first_time`. The
/// level is the first of the states, and the only term with errors. Chi^2 includes the priors.
[[nodiscard]] std::optional<WindowFit> fit_tower(Window const& window,
                                                 std::span<FitTerm const> guess, int first_time,
                                                 TowerPriors const& priors);
}  // namespace quarkloom::analysis
