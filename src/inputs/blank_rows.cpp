#include "inputs/blank_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
void BlankRows::check(files::ComplexArray const& array, int row,
                      std::span<std::size_t const> extents, std::span<Complex const> raw) {
  auto const* const bytes = std::as_bytes(raw).data();
  std::size_t const step = array.value_bytes();
  if (std::memcmp(bytes, bytes + step, (raw.size() - 1) * step) != 0) return;
  static std::mutex mutex;
  std::scoped_lock const lock(mutex);
  if (constant_.contains(&array)) return;
  Complex const value = array.value_at(raw, 0);
  // One value alone does not repeat, and a NaN has a message of its own.
  if ((raw.size() == 1 && value != 0.0) || !std::isfinite(files::size_of(value))) return;

  std::vector<Complex> other(raw.size());
  bool is_same = true;
  for (int t = 0; std::cmp_less(t, array.shape()[0]); ++t) {
    array.read_raw(t, extents, other);
    array.widen(other);
    bool const is_data =
        value == 0.0
            ? squared_norm(other) > single_noise * single_noise * static_cast<double>(other.size())
            : std::ranges::adjacent_find(other, std::not_equal_to{}) != other.end();
    is_same = is_same && other.front() == value;
    if (!is_data) continue;
    throw InputError(
        Problem{array.place(),
                fmt::format("{0} {1} is all {2}, as if it was never written, but {0} {3} is not",
                            axis_, row, value == 0.0 ? "zeros" : files::describe_fill(value), t),
                files::gap_remedy()});
  }
  // Made-up data may be all ones.
  if (is_same && value != 0.0 && value != 1.0) {
    throw InputError(Problem{
        array.place(),
        fmt::format("this is all {}, as if it was never written", files::describe_fill(value)),
        files::gap_remedy()});
  }
  constant_.insert(&array);
}
}  // namespace quarkloom::inputs
