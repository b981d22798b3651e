#include "analysis/fit/constrained.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/fit/tower.hpp"

namespace quarkloom::analysis {
namespace {
std::optional<TowerPriors> priors_of(Aim const& aim, Candidates const& found, int first_time) {
  auto const& own = found.excitation;
  // A ratio may be flat by chance, so its own excitation can only add to what is expected.
  if (auto const& left = aim.remainder) {
    if (!own || std::abs(own->amplitude) < left->amplitude)
      return TowerPriors{left->gap, left->amplitude, false};
    return TowerPriors{std::min(left->gap, own->gap), std::abs(own->amplitude), false};
  }
  // The GEVP has taken away the states just above an excited level. It leaves a tower only where
  // the level's hadrons are themselves excited, which they show, or else one further state does not
  // describe the data.
  bool const has_tower = !aim.is_excited || aim.has_excited_hadrons ||
                         std::ranges::none_of(found.by_start, [&](ModelFit const& fit) {
                           return fit.t_min == first_time && fit.exponentials <= 2;
                         });
  if (!own || !has_tower) return {};
  // A fitted state stands for several, the lowest of which lies below it.
  return TowerPriors{own->gap / 2, std::abs(own->amplitude), own->amplitude > 0};
}
}  // namespace

std::optional<Candidate> constrained_fit(Series const& series, Aim const& aim,
                                         Candidates const& found, Resampler const& resampler,
                                         Options const& options) {
  auto const priors = priors_of(aim, found, series.times().front());
  if (!priors || options.fit_start || options.exponentials) return {};
  auto const& best = found.fits.front();
  Bins const bins(series, resampler, options);
  std::vector guess{best.level};
  std::ranges::copy_if(best.terms, std::back_inserter(guess), [&](FitTerm const& term) {
    return term.kind != TermKind::state || term.energy.value < best.level.energy.value;
  });
  auto points = chosen_points(0, best.points.back() + 1, resampler.bins());
  for (; points.size() >= guess.size() + 2 && points.front() <= best.points.front();
       points.erase(points.begin())) {
    auto const fit = fit_tower(bins.window(points), guess, best.summary.t_min, *priors);
    if (!fit) continue;
    // Each prior makes up for its parameter.
    int const dof = static_cast<int>(points.size() - guess.size()) - 1;
    auto candidate = bins.assess(*fit, fit->states.front(), points, dof);
    if (candidate.summary.p_value < std::min(0.05, best.summary.p_value / 2)) continue;
    if (!(significance(candidate.level.energy) > 3 * candidate.widening)) break;
    candidate.summary.is_constrained = true;
    candidate.terms = terms_of(*fit);
    return candidate;
  }
  return {};
}
}  // namespace quarkloom::analysis
