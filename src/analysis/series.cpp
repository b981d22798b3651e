#include "analysis/series.hpp"

#include <cmath>
#include <utility>

#include "analysis/pencil.hpp"

namespace quarkloom::analysis {
namespace {
/// The real part of <sink> <source>*, with the two taken from the ends of different rows.
double vacuum(std::vector<double> const& sink, std::vector<double> const& source) {
  auto const end = sink.size();
  return sink[end - 4] * source[end - 2] + sink[end - 3] * source[end - 1];
}

/// The phase of an element's connected mean at the time where that is most significant.
Complex phase_of(Data const& data, std::size_t sink, std::size_t source) {
  auto const count = static_cast<double>(data.configs.size());
  Complex at_sink;
  Complex at_source;
  for (std::size_t config = 0; config < data.configs.size() && !data.sink_one_points.empty();
       ++config) {
    at_sink += data.sink_one_points[config * data.sinks.size() + sink] / count;
    at_source += data.source_one_points[config * data.sources.size() + source] / count;
  }
  Complex best = 1;
  double best_significance = 0;
  for (std::size_t time = 0; time < data.separations.size(); ++time) {
    auto const value = [&](std::size_t config) {
      return data.values[data.index(config, sink, source, time)];
    };
    Complex mean;
    for (std::size_t config = 0; config < data.configs.size(); ++config)
      mean += value(config) / count;
    double squares = 0;
    for (std::size_t config = 0; config < data.configs.size(); ++config)
      squares += std::norm(value(config) - mean);
    mean -= at_sink * std::conj(at_source);
    if (double const significance = std::norm(mean) / squares; significance > best_significance) {
      best_significance = significance;
      best = mean;
    }
  }
  // A diagonal element is real, so its imaginary part is only noise.
  if (data.sinks[sink] == data.sources[source] && std::abs(best.real()) > std::abs(best.imag()))
    best.imag(0);
  return best / std::abs(best);
}

void add_point(std::vector<Point>& points, int time, std::vector<double> const& values,
               Resampler const& resampler) {
  double const error = resampler.error(values);
  if (std::isfinite(values[0]) && std::isfinite(error)) points.push_back({time, values[0], error});
}
}  // namespace

Series::Series(std::string name, Shape shape, Data const& data, std::span<Complex const> left,
               std::span<Complex const> right)
    : name_(std::move(name)), shape_(std::move(shape)), times_(data.separations) {
  for (std::size_t config = 0; config < data.configs.size(); ++config) {
    auto& row = rows_.emplace_back(times_.size());
    for (std::size_t sink = 0; sink < left.size(); ++sink) {
      for (std::size_t source = 0; source < right.size(); ++source) {
        Complex const weight = std::conj(left[sink]) * right[source];
        if (weight == Complex()) continue;
        auto const* values = &data.values[data.index(config, sink, source, 0)];
        for (std::size_t time = 0; time < times_.size(); ++time)
          row[time] += (weight * values[time]).real();
      }
    }
    if (data.sink_one_points.empty()) continue;
    auto const sink = inner_product(left, &data.sink_one_points[config * left.size()]);
    auto const source = inner_product(right, &data.source_one_points[config * right.size()]);
    row.insert(row.end(), {sink.real(), sink.imag(), source.real(), source.imag()});
  }
}

Series Series::element(Shape const& shape, Data const& data, std::size_t sink, std::size_t source) {
  std::vector<Complex> left(data.sinks.size());
  std::vector<Complex> right(data.sources.size());
  left[sink] = phase_of(data, sink, source);
  right[source] = 1;
  auto name = data.sinks[sink];
  if (name != data.sources[source]) name += ", " + data.sources[source];
  return {std::move(name), shape, data, left, right};
}

std::vector<double> Series::connected(std::vector<double> mean) const {
  if (mean.size() == times_.size()) return mean;
  double const constant = vacuum(mean, mean);
  mean.resize(times_.size());
  for (auto& value : mean) value -= constant;
  return mean;
}

Rows Series::resampled(Resampler const& resampler) const {
  auto rows = resampler.means(rows_);
  for (auto& row : rows) row = connected(std::move(row));
  return rows;
}

Rows Series::linearized() const {
  auto rows = rows_;
  if (rows.front().size() == times_.size()) return rows;
  auto const mean = binned(rows, static_cast<int>(rows.size())).front();
  for (auto& row : rows) {
    double const constant = vacuum(row, mean) + vacuum(mean, row) - vacuum(mean, mean);
    row.resize(times_.size());
    for (auto& value : row) value -= constant;
  }
  return rows;
}

std::vector<double> Series::mean() const {
  return connected(binned(rows_, static_cast<int>(rows_.size())).front());
}

Curve curve_of(std::string name, Shape const& shape, std::vector<int> const& times,
               Rows const& resampled, Resampler const& resampler) {
  Curve curve{std::move(name)};
  for (std::size_t k = 0; k < times.size(); ++k) {
    add_point(curve.correlator, times[k], column(resampled, k), resampler);
    if (k + 1 == times.size()) break;
    std::vector<double> masses;
    for (auto const& row : resampled) {
      masses.push_back(effective_mass(shape, row[k] / row[k + 1], times[k], times[k + 1]));
    }
    add_point(curve.effective_mass, times[k], masses, resampler);
  }
  return curve;
}

std::size_t consecutive_times(std::span<int const> times) {
  std::size_t count = 1;
  while (count < times.size() && times[count] == times[count - 1] + 1) ++count;
  return count;
}

std::vector<double> column(Rows const& rows, std::size_t index) {
  std::vector<double> values;
  values.reserve(rows.size());
  for (auto const& row : rows) values.push_back(row[index]);
  return values;
}
}  // namespace quarkloom::analysis
