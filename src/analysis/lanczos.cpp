#include "analysis/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "analysis/resampling.hpp"
#include "analysis/ritz.hpp"
#include "core/in_parallel.hpp"

namespace quarkloom::analysis {
namespace {
using Numbers = std::vector<double>;

constexpr std::size_t fewest_bins = 5;
constexpr std::size_t most_pooled_orders = 4;
constexpr double least_share_found = 0.5;
constexpr double least_significance = 3;  // in standard errors, of a signal and of an energy

struct Sample {
  double first_value = 0;
  LanczosMatrix matrix;
};

struct Ensemble {
  std::vector<Sample> samples;  // [outer][inner]
  Numbers mean, noise;          // of the correlator
  std::size_t bins;
};

/// What one sample shows at one order, by ascending energy.
struct Found {
  double energy, amplitude, residual_bound;
};
using Spectra = std::vector<std::vector<Found>>;  // [sample][state]

Numbers unfolded(Numbers values, LanczosOptions const& options) {
  int const first = options.first_time;
  for (int time = first + static_cast<int>(values.size());
       options.mirror != 0 && options.period - time >= first && 2 * time > options.period; ++time) {
    values.push_back(options.mirror * values[options.period - time - first]);
  }
  values.resize(std::min<std::size_t>(values.size(), 2 * options.max_order + 1));
  return values;
}

Ensemble resample(CorrelatorOfBins const& correlator, std::size_t bins,
                  LanczosOptions const& options) {
  std::vector<std::size_t> all(bins);
  std::iota(all.begin(), all.end(), 0);
  std::size_t const outers = options.outer_samples;
  std::size_t const inners = options.inner_samples;
  Ensemble ensemble{
      std::vector<Sample>(outers * inners), unfolded(correlator(all), options), {}, bins};
  if (ensemble.mean.empty()) return ensemble;

  Rows outer_means(outers);
  in_parallel(options.threads, outers, [&](std::size_t outer) {
    auto const drawn = bootstrap_draw(bins, options.seed, outer);
    outer_means[outer] = unfolded(correlator(drawn), options);
    for (std::size_t k = outer * inners; k < (outer + 1) * inners; ++k) {
      auto again = bootstrap_draw(bins, options.seed, outers + k);
      for (std::size_t& bin : again) bin = drawn[bin];
      Numbers const values = unfolded(correlator(again), options);
      ensemble.samples[k] = {values.front(), lanczos_matrix(values)};
    }
  });
  for (std::size_t t = 0; t < ensemble.mean.size(); ++t) {
    double squares = 0;
    for (auto const& row : outer_means) squares += std::pow(row[t] - ensemble.mean[t], 2);
    // Data are seldom stored more precisely, and their rounding acts as noise too.
    ensemble.noise.push_back(
        std::max(std::sqrt(squares / outers), 1e-6 * std::abs(ensemble.mean[t])));
  }
  return ensemble;
}

/// An energy needs at least a ratio of two values.
bool has_signal(Ensemble const& ensemble) {
  auto const stands_out = [&](std::size_t t) {
    return std::abs(ensemble.mean[t]) > least_significance * ensemble.noise[t];
  };
  return ensemble.mean.size() >= 3 && stands_out(0) && stands_out(1);
}

/// The weight below which a state with this eigenvalue nowhere rises above the noise.
double weight_of_noise(Ensemble const& ensemble, double value) {
  double least = std::numeric_limits<double>::infinity();
  double term = std::abs(ensemble.mean.front());
  for (double const noise : ensemble.noise) {
    least = std::min(least, noise / term);
    term *= value;
  }
  return least;
}

/// Samples whose recurrence broke down before this order keep the spectra that they have.
void advance(Spectra& spectra, Ensemble const& ensemble, int order, LanczosOptions const& options) {
  auto const& samples = ensemble.samples;
  Rows values(samples.size());
  in_parallel(options.threads, samples.size(), [&](std::size_t k) {
    LanczosMatrix const& matrix = samples[k].matrix;
    if (matrix.order() < order) return;
    spectra[k].clear();
    values[k] = real_ritz_values(matrix, order);
    // Backward modes lie above 1. A spurious value has next to no weight, and so it is nearly an
    // eigenvalue of the submatrix too.
    std::erase_if(values[k], [&](double value) {
      return value <= 0 || value >= 1 ||
             distance_to_submatrix(matrix, order, value) <=
                 value * weight_of_noise(ensemble, value);
    });
  });

  std::vector<RitzPair> pairs;
  for (std::size_t k = 0; k < samples.size(); ++k) {
    for (double const value : values[k]) pairs.push_back({&samples[k].matrix, value});
  }
  complete_from_vectors(pairs, order, options.threads);
  RitzPair const* next = pairs.data();
  for (std::size_t k = 0; k < samples.size(); next += values[k++].size()) {
    for (RitzPair const& pair : std::span(next, values[k].size())) {
      double const amplitude =
          samples[k].first_value * pair.weight * std::pow(pair.value, -options.first_time);
      if (pair.weight > 0 && std::isfinite(amplitude + pair.residual_bound)) {
        spectra[k].push_back({-std::log(pair.value), amplitude, pair.residual_bound});
      }
    }
  }
}

double quantile(Numbers values, double share) {
  std::ranges::sort(values);
  double const place = share * (values.size() - 1);
  auto const below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - below);
}

/// The standard deviation of normal values, which a few strays do not move.
double spread(Numbers const& values) {
  return (quantile(values, 0.8413) - quantile(values, 0.1587)) / 2;
}

/// The medians over the inner samples of these orders, and their spread over the outer ones.
std::optional<LanczosState> estimate(std::span<Spectra const> orders, std::size_t state,
                                     std::size_t bins, LanczosOptions const& options) {
  std::size_t const inners = options.inner_samples;
  Numbers energies;
  Numbers amplitudes;
  Numbers bounds;
  double times_found = 0;
  for (std::size_t first = 0; first < orders.front().size(); first += inners) {
    std::vector<Found> found;
    for (Spectra const& spectra : orders) {
      for (auto const& spectrum : std::span(spectra).subspan(first, inners)) {
        if (state < spectrum.size()) found.push_back(spectrum[state]);
      }
    }
    if (found.empty()) continue;
    times_found += found.size();
    auto const median = [&](double Found::* member) {
      Numbers values;
      for (Found const& one : found) values.push_back(one.*member);
      return quantile(std::move(values), 0.5);
    };
    energies.push_back(median(&Found::energy));
    amplitudes.push_back(median(&Found::amplitude));
    bounds.push_back(median(&Found::residual_bound));
  }
  double const share = times_found / (orders.size() * orders.front().size());
  if (share < least_share_found) return std::nullopt;
  // A bootstrap's variance is too small by one bin.
  double const unbiased = std::sqrt(bins / (bins - 1.0));
  return LanczosState{quantile(energies, 0.5),   unbiased * spread(energies),
                      quantile(amplitudes, 0.5), unbiased * spread(amplitudes),
                      quantile(bounds, 0.5),     share};
}

double share_within(std::span<Spectra const> orders, double lowest, double highest) {
  auto const is_within = [&](Found const& one) {
    return one.energy > lowest && one.energy < highest;
  };
  double count = 0;
  for (Spectra const& spectra : orders) {
    for (auto const& spectrum : spectra) count += std::ranges::any_of(spectrum, is_within) ? 1 : 0;
  }
  return count / (orders.size() * orders.front().size());
}

std::vector<LanczosState> estimate_all(std::span<Spectra const> orders, std::size_t bins,
                                       LanczosOptions const& options) {
  std::vector<LanczosState> states;
  while (auto const state = estimate(orders, states.size(), bins, options)) {
    states.push_back(*state);
  }
  // Where a state is missing, the next one takes its place in the list. That must not count.
  for (std::size_t k = 0; k < states.size(); ++k) {
    double const energy = states[k].energy;
    double const below = (energy - (k > 0 ? states[k - 1].energy : 0)) / 2;
    double const above = k + 1 < states.size() ? (states[k + 1].energy - energy) / 2 : below;
    states[k].share = share_within(orders, energy - below, energy + above);
  }
  return states;
}

/// From the last orders together, with their drift added to the errors.
std::vector<LanczosState> converged_states(std::span<Spectra const> orders, std::size_t bins,
                                           LanczosOptions const& options) {
  if (orders.size() < 2) return {};
  std::size_t const pooled = std::clamp<std::size_t>(orders.size() / 3, 1, most_pooled_orders);
  auto states = estimate_all(orders.last(pooled), bins, options);
  auto const earlier = estimate_all(orders.last(pooled + 1).first(pooled), bins, options);
  std::size_t kept = 0;
  for (double below = 0; kept < std::min(states.size(), earlier.size()); ++kept) {
    LanczosState& state = states[kept];
    state.energy_error = std::hypot(state.energy_error, state.energy - earlier[kept].energy);
    state.amplitude_error =
        std::hypot(state.amplitude_error, state.amplitude - earlier[kept].amplitude);
    // The highest state stands in for all that are not resolved, so only its residual limits its
    // bias.
    if (kept > 0 && kept + 1 == states.size()) {
      state.energy_error =
          std::hypot(state.energy_error, state.residual_bound * std::exp(state.energy));
    }
    if (state.share < least_share_found) break;
    if (state.energy - below <= least_significance * state.energy_error) break;
    below = state.energy;
  }
  states.resize(kept);
  return states;
}
}  // namespace

LanczosResult lanczos(CorrelatorOfBins const& correlator, std::size_t bins,
                      LanczosOptions const& options) {
  if (options.max_order < 1 || options.outer_samples < 10 || options.inner_samples < 1) {
    throw std::invalid_argument("Lanczos needs an order, 10 outer samples and an inner one");
  }
  if (bins < fewest_bins) return {};
  Ensemble const ensemble = resample(correlator, bins, options);
  if (!has_signal(ensemble)) return {};

  LanczosResult result;
  std::vector<Spectra> orders;
  for (int order = 1; 2 * order < ensemble.mean.size(); ++order) {
    orders.push_back(order == 1 ? Spectra(ensemble.samples.size()) : orders.back());
    advance(orders.back(), ensemble, order, options);
    result.by_order.push_back(estimate_all(std::span(orders).last(1), bins, options));
  }
  result.states = converged_states(orders, bins, options);
  return result;
}
}  // namespace quarkloom::analysis
