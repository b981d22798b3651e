// campaign/pair_values.hpp: from the values at each pair of time slices to one configuration's
// output.
#pragma once
#include "results/checkpoint.hpp"
#include "results/output.hpp"
#include "study/study.hpp"

namespace quarkloom::campaign {
/// Of a fermion, from a source at this time on the lattice.
[[nodiscard]] double boundary_sign(study::SourceTime source, int separation,
                                   physics::Geometry const& geometry);

/// Of a stage's quantities, the one for each [sink, source, current, insertion time] of a record.
/// The record has the labels of that correlator, or only some.
[[nodiscard]] std::vector<std::size_t> quantities_of(results::CorrelatorRecord const& record,
                                                     results::ThreePointAxes const& axes,
                                                     study::Currents const& currents);

/// The stage that has this three-point function.
[[nodiscard]] study::Stage const& stage_with(study::Study const& study,
                                             std::string const& correlator);

/// `values` must hold every time pair. Applies the sign of the time boundary. Leaves the inputs,
/// their fingerprints and the identity to the caller.
[[nodiscard]] results::Output make_output(study::Study const& study, Config const& config,
                                          study::Times const& times,
                                          study::ConfigInputs const& opened,
                                          results::PairValues const& values);
}  // namespace quarkloom::campaign
