// analysis/fit/candidates.hpp: the fits that one correlator allows, over windows and models.
#pragma once
#include <limits>
#include <vector>

#include "analysis/fit/averaging.hpp"
#include "analysis/fit/tower.hpp"
#include "analysis/fit/window.hpp"
#include "analysis/options.hpp"
#include "analysis/results.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
struct Candidate {
  ModelFit summary;                 // without weight and error
  std::vector<std::size_t> points;  // positions in the series' times
  FitTerm level;
  std::vector<FitTerm> terms;  // all, the level too
  double criterion = 0;        // the weight is proportional to exp(-criterion / 2)
  double widening = 1;         // of errors, since the fit's weights are themselves estimated
};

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

/// A fit with priors on a tower of higher states, over the longest window that it describes. It has
/// the further terms of `best`, and starts no later. Its criterion is not set.
[[nodiscard]] std::optional<Candidate> constrained_fit(Series const& series, Candidate const& best,
                                                       TowerPriors const& priors,
                                                       Resampler const& resampler,
                                                       Options const& options);
}  // namespace quarkloom::analysis
