// analysis/resampling.hpp: bins of configurations, and the bootstrap and jackknife over them.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/options.hpp"

namespace quarkloom::analysis {
/// A table as [row][column]. Rows are configurations, bins or resamples.
using Rows = std::vector<std::vector<double>>;

[[nodiscard]] Rows as_column(std::span<double const> values);

/// Means of rows.size() / bin_size runs of rows. None is dropped, so lengths may differ by a
/// little.
[[nodiscard]] Rows binned(Rows const& rows, int bin_size);

/// `count` positions below `count`, drawn with replacement; the same on every platform.
[[nodiscard]] std::vector<std::size_t> bootstrap_draw(std::size_t count, std::uint64_t seed,
                                                      std::uint64_t resample);

class Resampler {
 public:
  /// There are at least two bins. A jackknife has as many resamples as bins.
  /// With the `weights` of Data, each resample is reweighted by itself.
  /// All errors are multiplied by `widening`, for the autocorrelation that is left between bins.
  Resampler(std::size_t configs, int bin_size, Options const& options, double widening = 1,
            std::vector<double> const& weights = {});

  [[nodiscard]] int bins() const { return bins_; }
  [[nodiscard]] int bin_size() const { return bin_size_; }
  [[nodiscard]] int resamples() const { return resamples_; }
  [[nodiscard]] double widening() const { return widening_; }

  /// The multiple of an error that is as rare as `sigmas` standard deviations of a Gaussian. It is
  /// larger, since the error is itself estimated from the bins.
  [[nodiscard]] double threshold(double sigmas) const;

  /// From a row for each configuration: their mean as row 0, then the mean in each resample.
  [[nodiscard]] Rows means(Rows const& configs) const;

  /// The mean of a row for each bin, over some that were drawn; reweighted likewise.
  [[nodiscard]] std::vector<double> mean_of_bins(Rows const& bins,
                                                 std::span<std::size_t const> drawn) const;

  /// The standard error of a quantity that is given for each row of means(). Resamples in which it
  /// is not finite are left out; if that is more than a tenth of them, the result is not finite.
  [[nodiscard]] double error(std::span<double const> values) const;

 private:
  [[nodiscard]] Rows plain_means(Rows const& configs) const;

  Resampling kind_;
  int bin_size_;
  int bins_;
  int resamples_;
  double widening_;
  std::vector<std::vector<float>> draws_;        // [resample][bin]: how often the bootstrap drew it
  Rows weights_of_bins_, weights_of_resamples_;  // of one column, or empty
};
}  // namespace quarkloom::analysis
