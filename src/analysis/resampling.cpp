#include "analysis/resampling.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace quarkloom::analysis {
namespace {
std::size_t first_of_bin(std::size_t bin, std::size_t bins, std::size_t rows) {
  return bin * rows / bins;
}

void add(std::vector<double>& sum, std::vector<double> const& row, double factor) {
  for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += factor * row[k];
}

void divide_deviation(std::vector<double>& row, std::vector<double> const& centre, double weight) {
  for (std::size_t k = 0; k < row.size(); ++k) row[k] = centre[k] + (row[k] - centre[k]) / weight;
}

Rows bin_means(Rows const& rows, std::size_t bins) {
  Rows means(bins, std::vector<double>(rows.front().size()));
  for (std::size_t bin = 0; bin < bins; ++bin) {
    auto const first = first_of_bin(bin, bins, rows.size());
    auto const end = first_of_bin(bin + 1, bins, rows.size());
    for (auto row = first; row < end; ++row)
      add(means[bin], rows[row], 1.0 / static_cast<double>(end - first));
  }
  return means;
}
}  // namespace

Rows as_column(std::span<double const> values) {
  Rows rows;
  rows.reserve(values.size());
  for (double const value : values) rows.push_back({value});
  return rows;
}

Rows binned(Rows const& rows, int bin_size) { return bin_means(rows, rows.size() / bin_size); }

std::vector<std::size_t> bootstrap_draw(std::size_t count, std::uint64_t seed,
                                        std::uint64_t resample) {
  // The standard fixes the engine's output, but not that of its distributions.
  std::mt19937_64 engine(seed * 0x9e3779b97f4a7c15U + resample);
  std::vector<std::size_t> draw(count);
  for (auto& position : draw) position = engine() % count;
  return draw;
}

Resampler::Resampler(std::size_t configs, int bin_size, Options const& options, double widening,
                     std::vector<double> const& weights)
    : kind_(options.resampling),
      bin_size_(bin_size),
      bins_(static_cast<int>(configs / bin_size)),
      resamples_(kind_ == Resampling::jackknife ? bins_ : options.resamples),
      widening_(widening) {
  for (int resample = 0; resample < resamples_ && kind_ == Resampling::bootstrap; ++resample) {
    auto& counts = draws_.emplace_back(bins_);
    for (auto const bin : bootstrap_draw(bins_, options.seed, resample)) ++counts[bin];
  }
  if (weights.empty()) return;
  auto const rows = as_column(weights);
  weights_of_bins_ = bin_means(rows, bins_);
  weights_of_resamples_ = plain_means(rows);
}

double Resampler::threshold(double sigmas) const {
  // Student's quantile, from t^2 = dof (exp(z^2 / (dof - 1/2)) - 1).
  double const dof = bins_ - 1;
  return std::sqrt(dof * std::expm1(sigmas * sigmas / (dof - 0.5)));
}

Rows Resampler::means(Rows const& configs) const {
  Rows rows = plain_means(configs);
  for (std::size_t k = 1; k < weights_of_resamples_.size(); ++k)
    divide_deviation(rows[k], rows[0], weights_of_resamples_[k][0]);
  return rows;
}

std::vector<double> Resampler::mean_of_bins(Rows const& bins,
                                            std::span<std::size_t const> drawn) const {
  auto const mean_of = [&](Rows const& rows) {
    std::vector<double> mean(rows.front().size());
    for (auto const bin : drawn) add(mean, rows[bin], 1);
    for (auto& value : mean) value /= static_cast<double>(drawn.size());
    return mean;
  };
  auto mean = mean_of(bins);
  if (!weights_of_bins_.empty())
    divide_deviation(mean, bin_means(bins, 1).front(), mean_of(weights_of_bins_)[0]);
  return mean;
}

Rows Resampler::plain_means(Rows const& configs) const {
  auto const size_of = [&](int bin) {
    return static_cast<double>(first_of_bin(bin + 1, bins_, configs.size()) -
                               first_of_bin(bin, bins_, configs.size()));
  };
  auto const count = static_cast<double>(configs.size());
  auto const mean = bin_means(configs, 1).front();
  auto deviations = bin_means(configs, bins_);
  for (auto& row : deviations) add(row, mean, -1);

  Rows result(resamples_ + 1, mean);
  for (int resample = 0; resample < resamples_; ++resample) {
    auto& row = result[resample + 1];
    if (kind_ == Resampling::jackknife) {
      add(row, deviations[resample], -size_of(resample) / (count - size_of(resample)));
      continue;
    }
    auto const& counts = draws_[resample];
    double total = 0;
    for (int bin = 0; bin < bins_; ++bin) total += counts[bin] * size_of(bin);
    for (int bin = 0; bin < bins_; ++bin) {
      if (counts[bin] > 0) add(row, deviations[bin], counts[bin] * size_of(bin) / total);
    }
  }
  return result;
}

double Resampler::error(std::span<double const> values) const {
  double sum = 0;
  int count = 0;
  for (double const value : values.subspan(1)) {
    if (!std::isfinite(value)) continue;
    sum += value;
    ++count;
  }
  if (10 * count < 9 * resamples_) return std::numeric_limits<double>::quiet_NaN();
  double squares = 0;
  for (double const value : values.subspan(1)) {
    if (std::isfinite(value)) squares += (value - sum / count) * (value - sum / count);
  }
  double const unbiased = bins_ / (bins_ - 1.0);
  double const factor = kind_ == Resampling::jackknife ? 1 / unbiased : unbiased / (resamples_ - 1);
  return widening_ * std::sqrt(factor * squares * resamples_ / count);
}
}  // namespace quarkloom::analysis
