#include "files/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "files/faults.hpp"

namespace quarkloom::files {
namespace {
// Values below these have neighbours that flush to zero.
constexpr double single_underflow = 1e-33;
constexpr double double_underflow = 1e-290;

// Compilers do not vectorise comparisons of complex numbers, so these do it by hand.
using Doubles [[gnu::vector_size(16)]] = double;
using Floats [[gnu::vector_size(16)]] = float;
using Mask [[gnu::vector_size(16)]] = std::int32_t;

template <class Pack>
Pack load(void const* from) {
  Pack pack;
  std::memcpy(&pack, from, sizeof(Pack));
  return pack;
}

/// Sets the lanes of each complex number in which a and b agree in both parts.
template <class Pack>
Mask same(Pack a, Pack b) {
  auto const mask = std::bit_cast<Mask>(a == b);
  if constexpr (sizeof(a[0]) == sizeof(double)) {
    return mask & Mask{mask[2], mask[3], mask[0], mask[1]};
  } else {
    return mask & Mask{mask[1], mask[0], mask[3], mask[2]};
  }
}

template <class Pack, class Number>
bool has_blank(std::span<Number const> values, Fill fill) {
  constexpr std::size_t step = sizeof(Pack) / sizeof(Number);
  Mask found{};
  std::size_t k = 0;
  for (; k + step < values.size(); k += step) {
    auto const here = load<Pack>(&values[k]);
    found |= same(here, Pack{}) | same(here, load<Pack>(&values[k + 1]));
  }
  auto const rest = values.subspan(k);
  return found[0] != 0 || found[3] != 0 || std::ranges::count(rest, Number{}) > 0 ||
         std::ranges::adjacent_find(rest) != rest.end() ||
         (fill && std::ranges::find(values, Number(*fill)) != values.end());
}

/// Whether a number has at most 12 significant bits.
bool is_round(double x) { return std::countr_zero(std::bit_cast<std::uint64_t>(x)) > 40; }

/// The zeros of a matrix, as seen along its rows or along its columns.
struct Pattern {
  std::size_t lines = 0;  // that hold a value
  std::size_t runs = 0;   // of zeros
  bool is_staircase = true;

  Pattern(std::span<Complex const> matrix, std::size_t n, bool along_rows) {
    bool in_run = false;
    std::size_t previous = n;
    for (std::size_t line = 0; line < n; ++line) {
      std::size_t values = 0;
      std::size_t end = 0;
      for (std::size_t k = 0; k < n; ++k) {
        bool const zero = matrix[along_rows ? line * n + k : k * n + line] == 0.0;
        if (zero && !in_run) ++runs;
        in_run = zero;
        if (zero) continue;
        ++values;
        end = k + 1;
      }
      if (values > 0) ++lines;
      is_staircase = is_staircase && values == end && end <= previous;
      previous = end;
    }
  }
};

/// Three equal neighbours, a column of them, or two at the end, where a writer would come last.
Fill repeated_value(std::span<Complex const> values, std::size_t n) {
  std::size_t const size = values.size();
  auto const repeats = [&](std::size_t at, std::size_t stride, std::size_t times) {
    if (values[at] == 0.0 || at + (times - 1) * stride >= size) return false;
    for (std::size_t k = 1; k < times; ++k) {
      if (values[at + k * stride] != values[at]) return false;
    }
    return true;
  };
  for (std::size_t at = 0; at < size; ++at) {
    if (repeats(at, 1, 3) || (at < n && repeats(at, n, 3))) return values[at];
  }
  if (size > n && (repeats(size - 2, 1, 2) || repeats(size - 1 - n, n, 2))) return values.back();
  return {};
}
}  // namespace

bool may_have_gap(std::span<Complex const> values, Fill fill) {
  return has_blank<Doubles>(values, fill);
}

bool may_have_gap(std::span<std::complex<float> const> values, Fill fill) {
  return has_blank<Floats>(values, fill);
}

bool repeats_down_a_column(std::span<Complex const> values, std::size_t n) {
  if (values.size() < 2 * n) return false;
  auto const rows = values.last(2 * n);
  return !std::ranges::equal(rows.first(n), rows.last(n), std::not_equal_to{});
}

std::size_t count_zeros(std::span<Complex const> values) {
  Mask count{};
  for (Complex const& z : values) count -= same(load<Doubles>(&z), Doubles{});
  return static_cast<std::uint32_t>(count[0]);
}

double largest_size(std::span<Complex const> values) {
  double largest = 0;
  for (Complex const z : values) largest = std::max(largest, size_of(z));
  return largest;
}

Census::Census(std::span<Complex const> values, Complex ignored) {
  bool all_round = true;
  bool all_single = true;
  auto const is_single = [](double x) {
    return std::countr_zero(std::bit_cast<std::uint64_t>(x)) >= 29;
  };
  for (Complex const z : values) {
    if (z == ignored) continue;
    largest = std::max(largest, size_of(z));
    all_round = all_round && is_round(z.real()) && is_round(z.imag());
    all_single = all_single && is_single(z.real()) && is_single(z.imag());
  }
  std::size_t count = 0;
  std::size_t noise = 0;
  for (Complex const z : values) {
    if (z == ignored || z == 0.0) continue;
    ++count;
    if (size_of(z) <= faint * largest) ++noise;
  }
  underflows = largest < (all_single ? single_underflow : double_underflow);
  is_generic = !underflows && !all_round && noise <= count / 50;
}

bool zeros_form_gap(std::span<Complex const> matrix, std::size_t n) {
  std::size_t const values = matrix.size() - count_zeros(matrix);
  if (values == matrix.size() || values == 0) return false;
  Pattern const rows(matrix, n, true);
  if (rows.is_staircase) return true;
  Pattern const columns(matrix, n, false);
  // A diagonal matrix, or a permutation of one.
  if (values == rows.lines && values == columns.lines) return false;
  return rows.runs == 1 || columns.runs == 1 || 8 * values >= 7 * rows.lines * columns.lines;
}

bool first_row_and_column_vanish(std::span<Complex const> matrix, std::size_t n) {
  for (std::size_t k = 0; k < n; ++k) {
    if (matrix[k] != 0.0 || matrix[k * n] != 0.0) return false;
  }
  return true;
}

Fill find_fill(std::span<Complex const> part, std::size_t n, std::span<Complex const> whole,
               Fill declared) {
  // The unit matrix and the free field hold 1 as data.
  if (declared && *declared != 1.0 && std::ranges::find(part, *declared) != part.end())
    return declared;
  Fill const repeated = repeated_value(part, n);
  if (!repeated) return {};
  Census const rest(whole, *repeated);
  return rest.is_generic ? repeated : Fill{};
}

std::string describe_fill(Complex fill) {
  return fmt::format("the fill value ({:g}, {:g})", fill.real(), fill.imag());
}

std::string gap_remedy() {
  return fmt::format("{}; if these values are meant, add vouch_for: [zeros] to the deck",
                     unfinished_remedy);
}

Problem partly_written(std::string const& place, std::string const& part, std::string const& gap) {
  return {place, fmt::format("{} {}, as if written only in part", part, gap), gap_remedy()};
}
}  // namespace quarkloom::files
