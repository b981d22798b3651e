#include "analysis/fit/oscillation.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/series.hpp"

namespace quarkloom::analysis {
namespace {
/// Each difference doubles an alternating part, and shrinks a smooth one.
constexpr int most_differences = 6;

/// Of a value that is three errors from zero; otherwise 0.
int clear_sign(Rows const& rows, std::size_t time, Resampler const& resampler) {
  double const value = rows[0][time];
  if (!(std::abs(value) > resampler.threshold(3) * resampler.error(column(rows, time)))) return 0;
  return value > 0 ? 1 : -1;
}

bool alternates(Rows const& rows, Resampler const& resampler) {
  int run = 0;
  int last = 0;
  for (std::size_t time = 0; time < rows[0].size() && run < 4; ++time) {
    int const sign = clear_sign(rows, time, resampler);
    run = sign * last < 0 ? run + 1 : 1;
    last = sign;
  }
  return run == 4;
}
}  // namespace

bool oscillates(std::span<int const> times, Rows const& resampled, Resampler const& resampler) {
  auto const count = std::min(consecutive_times(times), oscillating_signal(resampled, resampler));
  Rows rows = resampled;
  for (auto& row : rows) row.resize(count);
  if (alternates(rows, resampler)) return true;
  for (auto& row : rows) {
    for (auto& value : row) value = std::log(std::abs(value));
  }
  for (int order = 1; order <= most_differences && rows[0].size() > 4; ++order) {
    for (auto& row : rows) {
      for (std::size_t k = 0; k + 1 < row.size(); ++k) row[k] -= row[k + 1];
      row.pop_back();
    }
    if (alternates(rows, resampler)) return true;
  }
  return false;
}

std::size_t oscillating_signal(Rows const& resampled, Resampler const& resampler) {
  std::size_t count = 0;
  for (std::size_t time = 0; time < resampled[0].size() && time < count + 2; ++time) {
    if (clear_sign(resampled, time, resampler) != 0) count = time + 1;
  }
  return count;
}
}  // namespace quarkloom::analysis
