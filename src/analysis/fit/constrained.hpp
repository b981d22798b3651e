// analysis/fit/constrained.hpp: chooses the priors and the window of a fit with a tower of states.
#pragma once
#include <optional>

#include "analysis/fit/candidates.hpp"

namespace quarkloom::analysis {
/// Over the longest window that it describes. It has the further terms of the first of the fits
/// that were `found`, and starts no later. Its criterion does not compare with theirs.
[[nodiscard]] std::optional<Candidate> constrained_fit(Series const& series, Aim const& aim,
                                                       Candidates const& found,
                                                       Resampler const& resampler,
                                                       Options const& options);
}  // namespace quarkloom::analysis
