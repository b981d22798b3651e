// analysis/autocorrelation.hpp: how far configurations depend on each other, and the bins that
// follow.
#pragma once
#include <optional>
#include <span>

#include "analysis/results.hpp"
#include "analysis/series.hpp"

namespace quarkloom::analysis {
struct Binning {
  Estimate time;  // the integrated autocorrelation time, of the slowest quantity
  int bin_size = 1;
  double widening = 1;  // the true error of a mean, over the error that such bins give
};

/// Looks at each series and at its effective mass. A given bin size is kept.
[[nodiscard]] Binning choose_binning(std::span<Series const> series,
                                     std::span<Config const> configs, std::optional<int> bin_size);
}  // namespace quarkloom::analysis
