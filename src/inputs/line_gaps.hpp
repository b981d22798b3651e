// inputs/line_gaps.hpp: finds what was never written in the 16 spin blocks of a quark line.
#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "files/gaps.hpp"
#include "physics/spin.hpp"

namespace quarkloom::inputs {
/// A line is [sink spin, source spin, n, n] as in the file: a perambulator's row, or with n = 3 one
/// site of a propagator. Blocks that no diagram uses may hold anything.
class LineGaps {
 public:
  /// `index` is what n counts: "vector" or "colour".
  LineGaps(physics::GammaBasis basis, physics::UsedSpins const& used, char const* index);

  /// The words for partly_written(), or "" if the line is whole or holds a NaN. Allocates only for
  /// those words.
  [[nodiscard]] std::string find(std::span<Complex const> line, std::size_t n,
                                 files::Fill fill) const;

  /// With the first entry of each block: whether find() would pass a line in which
  /// files::may_have_gap() and files::repeats_down_a_column() see nothing.
  [[nodiscard]] bool starts_whole(std::span<Complex const> first_entries) const;

 private:
  using BlockSizes = std::array<double, physics::spins * physics::spins>;

  /// Takes in entry k of each block, and returns a used block that still vanishes, if any.
  [[nodiscard]] std::optional<std::size_t> grow_rotated_sizes(std::span<Complex const> line,
                                                              std::size_t k,
                                                              BlockSizes& sizes) const;
  [[nodiscard]] std::string find_zeros(std::span<Complex const> line, std::size_t n) const;
  [[nodiscard]] std::string find_empty_index(std::span<Complex const> line, std::size_t n) const;
  [[nodiscard]] std::string find_rotated_padding(std::span<Complex const> line) const;

  physics::GammaBasis other_basis_;
  physics::SpinMatrix to_other_basis_;
  physics::SpinBlocks used_, used_in_other_basis_;
  char const* index_;
};

/// Whether the line has a spin structure that the free field lacks.
[[nodiscard]] bool feels_gauge_field(std::span<Complex const> line);
}  // namespace quarkloom::inputs
