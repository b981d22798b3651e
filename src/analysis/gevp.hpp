// analysis/gevp.hpp: principal correlators and overlaps, from a GEVP solved in every resample.
#pragma once
#include <optional>
#include <vector>

#include "analysis/folding.hpp"
#include "analysis/pivot.hpp"
#include "analysis/results.hpp"

namespace quarkloom::analysis {
[[nodiscard]] Gevp principal_correlators(Folded const& folded, Pivot const& pivot,
                                         Resampler const& resampler, Options const& options);

/// One principal correlator's effective mass at the plateau time, if it has a signal there.
[[nodiscard]] std::optional<Estimate> plateau_energy(Gevp const& gevp, int state);

/// The pivot's states again, as [row of Resampler::means()][state]. A row without a solution is
/// empty.
[[nodiscard]] std::vector<std::vector<Eigenpair>> resampled_states(Data const& data,
                                                                   Pivot const& pivot,
                                                                   std::size_t time,
                                                                   Resampler const& resampler,
                                                                   Options const& options);

/// As Level::leading.
[[nodiscard]] std::size_t leading_operator(Pivot const& pivot, std::size_t state);

/// How far a level moves with the vectors of the `neighbours`, as a root mean square. `projection`
/// is the state's own.
[[nodiscard]] double pivot_error(Level const& level, Series const& projection, Data const& data,
                                 Pivot const& pivot, std::span<Pivot const> neighbours);

/// The share of each state that noise is expected to have mixed into this one's vector.
[[nodiscard]] std::vector<double> admixtures(Pivot const& pivot,
                                             std::vector<std::vector<Eigenpair>> const& resampled,
                                             std::size_t state, Resampler const& resampler);

/// `amplitudes` are those fitted to the projection on the pivot's vector for that state.
[[nodiscard]] std::vector<Overlap> overlaps_of(Data const& data, Pivot const& pivot,
                                               std::vector<std::vector<Eigenpair>> const& resampled,
                                               std::size_t state,
                                               std::vector<double> const& amplitudes,
                                               Resampler const& resampler);
}  // namespace quarkloom::analysis
