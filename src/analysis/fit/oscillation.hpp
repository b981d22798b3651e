// analysis/fit/oscillation.hpp: finds the states with the sign (-1)^t that staggered quarks give.
#pragma once
#include <span>

#include "analysis/resampling.hpp"

namespace quarkloom::analysis {
/// Whether fits should try such states. `resampled` is as Series::resampled() gives it.
[[nodiscard]] bool oscillates(std::span<int const> times, Rows const& resampled,
                              Resampler const& resampler);

/// How many leading times come before the signal ends. Until then the two kinds of state may cancel
/// at every other time.
[[nodiscard]] std::size_t oscillating_signal(Rows const& resampled, Resampler const& resampler);
}  // namespace quarkloom::analysis
