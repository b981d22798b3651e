// files/gaps.hpp: tells the parts of an array that were never written from data.
//
// No format records which values were written; the others read as zero or as a fill value. On a
// gauge field no entry is exactly zero and no two neighbours are equal, but in the free field and
// in made-up data many are. So a zero is a gap only among "generic" values, and only in a pattern
// that a writer leaves. Nothing here allocates unless it finds a gap.
#pragma once
#include <complex>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "core/complex.hpp"
#include "core/error.hpp"

namespace quarkloom::files {
/// The value that a dataset declares for what was never written, if that is not zero.
using Fill = std::optional<Complex>;

/// A value this far below the largest may be the rounding noise of single precision.
inline constexpr double faint = 1e-6;

/// No solver gives values this far below others, but memory that was never set reads as such.
inline constexpr double negligible = 1e-100;

/// The quick test that nearly all data pass: whether a value is zero, the fill value or equal to
/// its neighbour.
[[nodiscard]] bool may_have_gap(std::span<Complex const> values, Fill fill);
[[nodiscard]] bool may_have_gap(std::span<std::complex<float> const> values, Fill fill);

/// Its complement for rows of n values: whether the last two agree in a column.
[[nodiscard]] bool repeats_down_a_column(std::span<Complex const> values, std::size_t n);

[[nodiscard]] std::size_t count_zeros(std::span<Complex const> values);

/// |re| + |im|, which neither overflows nor underflows as a square would.
[[nodiscard]] inline double size_of(Complex z) { return std::abs(z.real()) + std::abs(z.imag()); }
[[nodiscard]] double largest_size(std::span<Complex const> values);

/// What kind of numbers an array holds.
struct Census {
  /// Takes no account of entries that equal `ignored`.
  explicit Census(std::span<Complex const> values, Complex ignored = 0);

  double largest = 0;
  /// Whether the values are so small that others may have been rounded to zero.
  bool underflows = false;
  /// False for small integers and halves, and where a share of the values is rounding noise.
  bool is_generic = false;
};

/// Of generic n x n values: whether the zeros are few, whole rows or columns, one run, or what is
/// left after a writer stopped. Selection rules give none of these.
[[nodiscard]] bool zeros_form_gap(std::span<Complex const> matrix, std::size_t n);

[[nodiscard]] bool first_row_and_column_vanish(std::span<Complex const> matrix, std::size_t n);

/// The fill value that `part`, in rows of n, holds: the declared one, or one that repeats although
/// the rest of `whole` is generic.
[[nodiscard]] Fill find_fill(std::span<Complex const> part, std::size_t n,
                             std::span<Complex const> whole, Fill declared);

[[nodiscard]] std::string describe_fill(Complex fill);

[[nodiscard]] std::string gap_remedy();

/// `part` is "row 3" or the like, and `gap` follows it in the sentence.
[[nodiscard]] Problem partly_written(std::string const& place, std::string const& part,
                                     std::string const& gap);
}  // namespace quarkloom::files
