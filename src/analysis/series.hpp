// analysis/series.hpp: one real correlator over an ensemble: an element of a matrix, or a
// projection.
#pragma once
#include <span>
#include <string>
#include <vector>

#include "analysis/data.hpp"
#include "analysis/resampling.hpp"
#include "analysis/results.hpp"
#include "analysis/shape.hpp"

namespace quarkloom::analysis {
class Series {
 public:
  /// The real part of the sum of left(a)* C(a,b) right(b), from folded data.
  Series(std::string name, Shape shape, Data const& data, std::span<Complex const> left,
         std::span<Complex const> right);

  /// From a row for each configuration, with a value at each time.
  Series(std::string name, Shape shape, std::vector<int> times, Rows rows)
      : name_(std::move(name)),
        shape_(std::move(shape)),
        times_(std::move(times)),
        rows_(std::move(rows)) {}

  /// One element. Its constant phase is removed, so that it is positive where it is best known.
  [[nodiscard]] static Series element(Shape const& shape, Data const& data, std::size_t sink,
                                      std::size_t source);

  [[nodiscard]] Series with_shape(Shape const& shape) const {
    auto other = *this;
    other.shape_ = shape;
    return other;
  }

  [[nodiscard]] std::string const& name() const { return name_; }
  [[nodiscard]] Shape const& shape() const { return shape_; }
  [[nodiscard]] std::vector<int> const& times() const { return times_; }

  /// For each configuration, the value at each time and then any one-point functions.
  [[nodiscard]] Rows const& rows() const { return rows_; }
  /// The correlator without its vacuum term, from a mean of such rows.
  [[nodiscard]] std::vector<double> connected(std::vector<double> mean) const;
  /// The same for each row of Resampler::means().
  [[nodiscard]] Rows resampled(Resampler const& resampler) const;
  /// [configuration][time], with the vacuum term subtracted to first order in its fluctuations.
  /// These have the mean and the covariance of the connected correlator.
  [[nodiscard]] Rows linearized() const;
  [[nodiscard]] std::vector<double> mean() const;  // connected

 private:
  std::string name_;
  Shape shape_;
  std::vector<int> times_;
  Rows rows_;
};

/// Values with errors at each time, from a table like that of Series::resampled().
[[nodiscard]] Curve curve_of(std::string name, Shape const& shape, std::vector<int> const& times,
                             Rows const& resampled, Resampler const& resampler);

/// How many of the first times follow each other without a gap.
[[nodiscard]] std::size_t consecutive_times(std::span<int const> times);

[[nodiscard]] std::vector<double> column(Rows const& rows, std::size_t index);
}  // namespace quarkloom::analysis
