// analysis/fit/candidates.hpp: the fits that one correlator allows, over windows and models.
#pragma once
#include <limits>
#include <vector>

#include "analysis/fit/averaging.hpp"
#include "analysis/fit/bins.hpp"
#include "analysis/fit/window.hpp"
#include "analysis/options.hpp"
#include "analysis/results.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
struct Candidates {
  std::vector<Candidate> fits;
  /// The best, also of those fits of positive states that are left out for being vague.
  double criterion = std::numeric_limits<double>::infinity();
  std::vector<ModelFit> by_start;        // as in Level
  std::optional<Excitation> excitation;  // from the best fit that has one
};

/// Fits within the first `usable` times. Those that cannot have any weight are left out, and so are
/// those whose parameters the data do not fix.
[[nodiscard]] Candidates candidate_fits(Series const& series, std::size_t usable, Aim aim,
                                        Resampler const& resampler, Options const& options);

}  // namespace quarkloom::analysis
