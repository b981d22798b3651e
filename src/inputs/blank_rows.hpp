// inputs/blank_rows.hpp: refuses a row of one value throughout, unless the whole array is like
// that.
#pragma once
#include <cstddef>
#include <set>
#include <span>
#include <string_view>

#include "files/complex_array.hpp"

namespace quarkloom::inputs {
/// The root mean square below which an elemental that should vanish is rounding noise.
inline constexpr double single_noise = 1e-7;

/// An elemental may vanish, and made-up data may be constant, but then they are so at all times.
/// Telling needs the other rows, so this belongs to the threads that read.
class BlankRows {
 public:
  /// `axis` is what messages call a row.
  explicit BlankRows(std::string_view axis) : axis_(axis) {}

  /// `raw` is what read_raw() stored for `row` and `extents`. Throws InputError.
  void check(files::ComplexArray const& array, int row, std::span<std::size_t const> extents,
             std::span<Complex const> raw);

 private:
  std::string_view axis_;
  std::set<files::ComplexArray const*> constant_;  // those found so at all times
};
}  // namespace quarkloom::inputs
