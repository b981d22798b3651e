// support/correlators.hpp: one configuration's results, and how far two sets of them differ.
#pragma once
#include <map>
#include <string>

#include "support/data.hpp"

namespace quarkloom::support {
/// By name; each is an output's per_source.
using Correlators = std::map<std::string, Values>;

/// Diagrams of random_inputs() are of order one, and are sums of products a few thousand operations
/// deep, so rounding stays far below this relative_error(). A wrong diagram gives one near 1.
inline constexpr double rounding = 1e-11;

/// A control must miss by more than this.
inline constexpr double clearly_different = 1e-3;

[[nodiscard]] Correlators read_correlators(std::filesystem::path const& output);

[[nodiscard]] double largest_magnitude(Values const& values);

/// Between entries; infinite if the sizes differ or one is a NaN.
[[nodiscard]] double largest_difference(Values const& a, Values const& b);

/// The largest difference over the largest expected entry, which counts as at least 0.01 so that a
/// vanishing correlator may hold rounding noise. A NaN or a size that differs gives infinity.
[[nodiscard]] double relative_error(Values const& actual, Values const& expected);

/// The largest of that over all correlators. Names that differ give infinity.
[[nodiscard]] double relative_error(Correlators const& actual, Correlators const& expected);
}  // namespace quarkloom::support
