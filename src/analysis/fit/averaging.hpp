// analysis/fit/averaging.hpp: one energy from a correlator, averaged over fit windows and models.
#pragma once
#include <limits>
#include <optional>
#include <vector>

#include "analysis/options.hpp"
#include "analysis/results.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
enum class Verdict {
  found,
  no_signal,  // fewer than three leading times differ from zero
  no_decay,   // the values do not fall within their errors
  no_model,   // no fit describes the data and fixes the energy
  repeated,   // a projection of a matrix gives the level below it
};

struct Average {
  Verdict verdict = Verdict::found;
  Level level;  // without overlaps, and with errors from the resamples alone
  /// A, in A exp(-E t), for each row of Resampler::means(). Its scatter includes the models'
  /// spread.
  std::vector<double> amplitudes;
  /// How well the shape describes the data at best, even if that fixes no energy.
  double criterion = std::numeric_limits<double>::infinity();
};

/// A state must make up this much of a correlator at the anchor to count as its level.
constexpr double least_share = 0.25;

/// A model is clearly better than another if its criterion is lower by this, as by three errors.
constexpr double decisive = 9;

/// Which state of a correlator is its level.
struct Aim {
  /// The lowest state or, with an anchor, the lowest that matters at that time. An anchor tells a
  /// level from thermal terms, and from what a projection leaves of lower levels.
  std::optional<int> anchor;
  /// Higher states are taken to be there before this time, even if the noise hides them.
  int first_pure_time = 2;
  bool is_excited = false;  // a level of a matrix, above its lowest
  /// There is no state below the level, since the thermal terms are known.
  bool is_lowest = false;
  /// In a ratio, what may be left of its single hadrons' excitations, with either sign.
  std::optional<Excitation> remainder;
  /// Whether the correlators of its single hadrons show excitations, which it must then have too.
  bool has_excited_hadrons = false;
};

/// How many leading times have a signal of so many errors. `resampled` is
/// series.resampled(resampler).
[[nodiscard]] std::size_t usable_times(Rows const& resampled, Resampler const& resampler,
                                       double sigmas = 3);

[[nodiscard]] Average average_fits(Series const& series, Rows const& resampled, Aim const& aim,
                                   Resampler const& resampler, Options const& options);
}  // namespace quarkloom::analysis
