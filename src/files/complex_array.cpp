#include "files/complex_array.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace quarkloom::files {
namespace {
// Far above any real axis. A damaged header must not make a reader allocate gigabytes of indices.
constexpr std::size_t largest_extent = 1'000'000;
}  // namespace

std::size_t volume(std::span<std::size_t const> shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

ComplexArray::ComplexArray(std::string place, std::vector<std::size_t> shape, bool single_precision,
                           Fill fill)
    : place_(std::move(place)),
      shape_(std::move(shape)),
      single_precision_(single_precision),
      fill_(fill) {}

void ComplexArray::require_shape(bool fits, std::string const& wanted) const {
  auto const sensible = [](std::size_t n) { return n > 0 && n <= largest_extent; };
  if (fits && std::ranges::all_of(shape_, sensible)) return;
  throw InputError(Problem{place_, "the shape is " + describe_shape(shape_),
                           "store the data with the shape " + wanted});
}

void ComplexArray::read_in_place(ReadValues const& read, int row,
                                 std::span<std::size_t const> extents,
                                 std::span<Complex> values) const {
  auto const axes = std::span(shape_).subspan(1);
  // A run takes the last axis that is cut short, and all that follow it.
  std::size_t cut = axes.size() - 1;
  while (cut > 0 && extents[cut] == axes[cut]) --cut;
  std::size_t const bytes = volume(extents.subspan(cut)) * value_bytes();
  std::size_t const pitch = volume(axes.subspan(cut)) * value_bytes();
  // A call costs more than the bytes between short runs, so neighbouring ones are read together.
  std::array<std::byte, std::size_t{1} << 16U> together;
  for (std::size_t run = 0, count = 1; run < volume(extents.first(cut)); run += count) {
    std::size_t first = row * volume(axes);
    for (std::size_t axis = cut, rest = run; axis-- > 0; rest /= extents[axis])
      first += rest % extents[axis] * volume(axes.subspan(axis + 1));
    auto const to = std::as_writable_bytes(values).subspan(run * bytes);
    if (cut == 0 || 2 * pitch > together.size()) {
      read(first, to.first(bytes));
      continue;
    }
    count = std::min(together.size() / pitch, extents[cut - 1] - run % extents[cut - 1]);
    read(first, std::span(together).first((count - 1) * pitch + bytes));
    for (std::size_t k = 0; k < count; ++k)
      std::memcpy(&to[k * bytes], &together.at(k * pitch), bytes);
  }
}

Complex ComplexArray::value_at(std::span<Complex const> raw, std::size_t index) const {
  Complex value;
  std::memcpy(static_cast<void*>(&value), &std::as_bytes(raw)[index * value_bytes()],
              value_bytes());
  widen({&value, 1});
  return value;
}

void ComplexArray::widen(std::span<Complex> values) const {
  if (single_precision_) widen_in_place(values);
}

void widen_in_place(std::span<Complex> values) {
  // Working from the end overwrites only the floats that are already widened.
  auto* const doubles = reinterpret_cast<double*>(values.data());
  auto const* const bytes = std::as_bytes(values).data();
  std::array<float, 1024> floats{};
  for (std::size_t end = 2 * values.size(); end > 0;) {
    std::size_t const count = std::min(end, floats.size());
    end -= count;
    std::memcpy(floats.data(), bytes + end * sizeof(float), count * sizeof(float));
    std::copy_n(floats.begin(), count, doubles + end);
  }
}
}  // namespace quarkloom::files
