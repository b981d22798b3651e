// analysis/scattering/shifts.hpp: a level's distance from that of free hadrons.
//
// In the ratio of its correlator to theirs, much of their noise and of their own excitations
// cancels. But what is left has either sign, and can make a false plateau (T. Iritani et al., JHEP
// 10 (2016) 101). So the ratio counts only where the fit of the correlator itself agrees.
#pragma once
#include <span>

#include "analysis/fit/averaging.hpp"

namespace quarkloom::analysis {
/// What all fits of one correlator share.
struct Setting {
  Resampler const& resampler;
  Chain const& chain;
  Options const& options;
  std::span<Single const> singles;
};

/// Fills in the interaction of a level that was fitted to `series`, if its leading operator has its
/// singles. The level then comes from the ratio, if that gives the better shift.
void find_shift(Data const& data, Series const& series, Aim aim, Setting const& setting,
                Level& level);

/// Sets the errors of a level, and of its shift, from its observable.
void set_errors(Chain const& chain, Level& level);

/// Tells the systematic errors of one correlator's fit from those of others.
void name_sources(std::string const& correlator, Observable& observable);
}  // namespace quarkloom::analysis
