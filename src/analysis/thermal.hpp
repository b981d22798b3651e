// analysis/thermal.hpp: tells thermal terms from levels.
//
// If one of two mesons runs backward, they give exp(-E1 t - E2 (T - t)). That looks like a state
// of energy E1 - E2, below the ground state, but it is faint: it catches up only near T/2.
#pragma once
#include <optional>
#include <span>

#include "analysis/folding.hpp"
#include "analysis/results.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
/// A time at which the ground state still outweighs the thermal terms, if there are any.
[[nodiscard]] std::optional<int> thermal_anchor(Shape const& shape);

/// Whether a level of a matrix is as faint as a thermal term in all its `diagonal` elements.
[[nodiscard]] bool is_thermal_term(Level const& level, std::span<Curve const> diagonal,
                                   Shape const& shape);

/// For data that may have thermal terms, and were fitted without. `lowest` is the series of their
/// lowest level. Throws InputError if that level may be such a term, or is pulled down by one.
void refuse_thermal_doubt(Data const& data, Series const& lowest, Results const& results,
                          Resampler const& resampler, Options const& options);
}  // namespace quarkloom::analysis
