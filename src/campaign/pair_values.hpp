// campaign/pair_values.hpp: from the values at each pair of time slices to one configuration's
// output.
#pragma once
#include <span>
#include <vector>

#include "results/checkpoint.hpp"
#include "results/output.hpp"
#include "schedule/passes.hpp"
#include "study/study.hpp"

namespace quarkloom::campaign {
/// The distinct pairs of a source and a sink time slice, sorted. Separations that differ by nt
/// share one.
[[nodiscard]] std::vector<schedule::TimePair> time_pairs(study::Study const& study, int nt);

/// For each element of each correlator in turn, and then for each one-point function, the output of
/// the study's expansion that gives it.
[[nodiscard]] std::vector<std::size_t> element_outputs(study::Study const& study);

/// `values` must hold every time pair. Applies the sign of the time boundary.
[[nodiscard]] results::Output make_output(study::Study const& study, int config,
                                          study::ConfigInputs const& opened,
                                          results::PairValues const& values);
}  // namespace quarkloom::campaign
