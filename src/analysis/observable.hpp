// analysis/observable.hpp: a result that keeps its correlations, so that sums and differences have
// the right errors (U. Wolff, Comput. Phys. Commun. 156, 143).
#pragma once
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/config.hpp"

namespace quarkloom::analysis {
struct Estimate {
  double value = 0;
  double error = 0;
};

struct Observable {
  double value = 0;
  /// To first order, the value moves by the mean of this over the configurations. Its own is zero.
  std::vector<double> history;
  /// Errors that no resample shows, by their independent sources.
  std::map<std::string, double> systematic;

  /// Adds `factor` times the other.
  Observable& add(double factor, Observable const& other);
  /// f(this), from the value and the derivative of f.
  [[nodiscard]] Observable mapped(double result, double derivative) const;
  [[nodiscard]] double systematic_error() const;
};

/// How the configurations of one correlator depend on each other.
struct Chain {
  std::vector<std::int64_t> positions;  // of positions_of()
  int bin_size = 1;
  double widening = 1;          // for the autocorrelation between bins
  bool has_fixed_bins = false;  // the user's, so that nothing is added for slow modes

  /// From the bins, or by the Gamma method if that finds a slow mode beyond them.
  [[nodiscard]] double statistical_error(Observable const& observable) const;
  [[nodiscard]] double binned_error(Observable const& observable) const;
  [[nodiscard]] Estimate estimate(Observable const& observable) const;
};

/// Where each configuration stands, in its stream's usual steps. Streams lie further apart than any
/// lag.
[[nodiscard]] std::vector<std::int64_t> positions_of(std::span<Config const> configs);

/// The sum of products over the pairs of configurations that are `lag` steps apart. Those that a
/// gap takes away are missing from the variance of the mean too, so nothing makes up for them.
[[nodiscard]] double lagged_product(std::span<double const> history,
                                    std::span<std::int64_t const> positions, std::int64_t lag);
}  // namespace quarkloom::analysis
