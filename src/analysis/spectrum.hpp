// analysis/spectrum.hpp: the fitted levels of a single correlator, of a matrix, or of its elements.
#pragma once
#include <vector>

#include "analysis/folding.hpp"
#include "analysis/results.hpp"
#include "analysis/scattering/shifts.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
// Both fill in Results::fit and Results::fitted, add notes, and return the series of the lowest
// level. They throw InputError if that level cannot be determined.

/// The ground state, from the element that bounds it best.
[[nodiscard]] Series fit_elements(Data const& data, std::vector<Series> const& elements,
                                  Setting const& setting, Results& results);

/// A level for each state of the GEVP that has a signal. Also fills in Results::gevp.
[[nodiscard]] Series fit_matrix(Folded const& folded, Setting const& setting, Results& results);
}  // namespace quarkloom::analysis
