#include "analysis/notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace quarkloom::analysis {
std::string with_error(Estimate estimate) {
  auto const [value, error] = estimate;
  double const size = std::max(std::abs(value), error);
  if (error <= 1e-13 * size) return fmt::format("{:.12g}(0)", value);
  if (size < 1e-3 || size >= 1e4) {
    int const exponent = static_cast<int>(std::floor(std::log10(size) + 1e-9));
    double const unit = std::pow(10.0, exponent);
    return fmt::format("{}e{}", with_error({value / unit, error / unit}), exponent);
  }
  // An error of 0.0996 rounds up to the two digits of 0.10.
  int const decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(error / 0.995))));
  if (decimals == 1) return fmt::format("{:.1f}({:.1f})", value, error);
  return fmt::format("{:.{}f}({:.0f})", value, decimals, error * std::pow(10.0, decimals));
}
}  // namespace quarkloom::analysis
