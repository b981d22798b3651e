#include "analysis/thermal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/fit/averaging.hpp"
#include "analysis/notation.hpp"
#include "core/error.hpp"

namespace quarkloom::analysis {
namespace {
/// A thermal term starts as exp(-m T) of its correlator, times the number of mesons.
constexpr double largest_early_share = 0.05;

/// The part of a curve that a state makes up at `time`, or where the signal ends if that is sooner.
double share_of(Curve const& curve, Shape const& shape, double energy, double amplitude, int time) {
  double share = 0;
  for (auto const& point : curve.correlator) {
    if (!(point.value > 3 * point.error)) break;
    share = amplitude * shape.state(energy, point.time, 0) / point.value;
    if (point.time >= time) break;
  }
  return share;
}

double largest_share(Level const& level, std::span<Curve const> diagonal, Shape const& shape,
                     int time) {
  double largest = 0;
  for (std::size_t k = 0; k < level.overlaps.size(); ++k) {
    double const amplitude = std::pow(level.overlaps[k].magnitude.value, 2);
    largest = std::max(largest, share_of(diagonal[k], shape, level.energy.value, amplitude, time));
  }
  return largest;
}

/// Noise alone often makes a fit with further terms a little better and a little higher. It
/// rarely makes it much better, or much higher.
bool is_pulled_down(Level const& plain, Level const& thermal) {
  auto const [energy, error] = plain.energy;
  double const rise = thermal.energy.value - energy;
  double const gain = plain.criterion - thermal.criterion;
  if (gain > decisive && rise > 2 * error) return true;
  return gain > 0 && rise > 3 * error && rise > 0.1 * energy;
}

std::string remedy_for(Shape const& shape) {
  return shape.period > 0
             ? "say how many hadrons each state holds: --hadrons 1, or --hadrons 2 or more to "
               "allow for thermal terms"
             : "give the lattice's time extent as --period, and as --hadrons how many hadrons each "
               "state holds; --hadrons 1 alone says that there are no thermal terms";
}
}  // namespace

std::optional<int> thermal_anchor(Shape const& shape) {
  if (shape.thermal == Thermal::none) return std::nullopt;
  // Any of the mesons may be the one that runs backward, so more of them catch up sooner.
  return shape.period / (shape.hadrons > 2 ? 6 : 4);
}

bool is_thermal_term(Level const& level, std::span<Curve const> diagonal, Shape const& shape) {
  auto const time = thermal_anchor(shape);
  return time && !level.overlaps.empty() &&
         largest_share(level, diagonal, shape, *time) < least_share &&
         largest_share(level, diagonal, shape, 0) < largest_early_share;
}

void refuse_thermal_doubt(Data const& data, Series const& lowest, Results const& results,
                          Resampler const& resampler, Options const& options) {
  auto const& level = results.fit.front();
  auto shape = lowest.shape();
  // Data that do not rise again span at most half a period.
  int const anchor = shape.period > 0 ? shape.period / 4 : lowest.times().back() / 2;
  double const share = results.gevp && !level.overlaps.empty()
                           ? largest_share(level, results.correlators, shape, anchor)
                           : share_of(results.fitted[level.curve], shape, level.energy.value,
                                      level.amplitude, anchor);
  if (share < 0.5) {
    throw InputError(
        {data.name,
         fmt::format("the lowest state, at {}, is faint: up to separation {} it is at most {:.2g}% "
                     "of the correlator. It may be a thermal term of several mesons, and no level",
                     with_error(level.energy), anchor, 100 * share),
         remedy_for(shape)});
  }

  // A term too weak for a state of its own still pulls the level down.
  if (options.fit_start && options.exponentials) return;
  shape.thermal = Thermal::time_dependent;
  shape.other_backward = shape.other_backward || shape.period == 0;
  auto const series = lowest.with_shape(shape);
  auto const other =
      average_fits(series, series.resampled(resampler), {anchor}, resampler, options);
  if (other.verdict != Verdict::found) return;
  if (!is_pulled_down(level, other.level)) return;
  throw InputError(
      {data.name,
       fmt::format("the correlator falls too slowly at late times, as with thermal terms{}: the "
                   "lowest level is {} without such terms, and {} with them",
                   shape.period > 0 ? "" : ", a vacuum term or a backward part",
                   with_error(level.energy), with_error(other.level.energy)),
       remedy_for(shape)});
}
}  // namespace quarkloom::analysis
