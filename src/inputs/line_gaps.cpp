// In both bases, each product of gamma matrices fills the four blocks (a, b) with one value of
// a xor b: a "family" of blocks. The free field has only 1 and the g_mu, so its blocks vanish by
// whole families, and the family a xor b = 1 always does. A writer that dies leaves no such
// pattern.
#include "inputs/line_gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/own_layout.hpp"
#include "inputs/spin_rotation.hpp"

namespace quarkloom::inputs {
namespace {
using physics::GammaBasis;
using BlockSizes = std::array<double, spin_blocks>;

// Far above a solver's residual, and far below the effect of any gauge field.
constexpr double weakest_field = 1e-3;

std::size_t family_of(std::size_t block) { return (block / spins) ^ (block % spins); }

std::span<Complex const> block_of(std::span<Complex const> line, std::size_t block) {
  return line.subspan(block * line.size() / spin_blocks, line.size() / spin_blocks);
}

BlockSizes block_sizes(std::span<Complex const> line) {
  BlockSizes sizes{};
  for (std::size_t b = 0; b < spin_blocks; ++b) sizes[b] = files::largest_size(block_of(line, b));
  return sizes;
}

double size_of_family(BlockSizes const& sizes, std::size_t family) {
  double size = 0;
  for (std::size_t a = 0; a < spins; ++a) size = std::max(size, sizes[spins * a + (a ^ family)]);
  return size;
}

bool has_field(BlockSizes const& sizes) {
  return size_of_family(sizes, 1) > weakest_field * std::ranges::max(sizes);
}

bool vanishes_by_families(BlockSizes const& sizes) {
  for (std::size_t b = 0; b < spin_blocks; ++b) {
    if (sizes[b] == 0 &&
        size_of_family(sizes, family_of(b)) > files::faint * std::ranges::max(sizes))
      return false;
  }
  return !has_field(sizes);
}

std::string name_block(std::size_t block) {
  return fmt::format("sink spin {} and source spin {}", block / spins, block % spins);
}

/// Whole lines leave after the first entry of each block.
std::string find_junk(std::span<Complex const> line, physics::SpinBlocks used) {
  double largest = 0;
  for (std::size_t b = 0; b < spin_blocks; ++b)
    largest = std::max(largest, files::size_of(block_of(line, b)[0]));
  auto const is_junk = [&](double size) { return size > 0 && size < files::negligible * largest; };
  for (std::size_t b = 0; std::isfinite(largest) && b < spin_blocks; ++b) {
    auto const block = block_of(line, b);
    if (used[b] && is_junk(files::size_of(block[0])) && is_junk(files::largest_size(block)))
      return fmt::format("is next to zero at {}, which the deck uses", name_block(b));
  }
  return {};
}
}  // namespace

LineGaps::LineGaps(GammaBasis basis, physics::UsedSpins const& used, char const* index)
    : other_basis_(basis == GammaBasis::dirac_pauli ? GammaBasis::degrand_rossi
                                                    : GammaBasis::dirac_pauli),
      to_other_basis_(adjoint(to_dirac_pauli(other_basis_)) * to_dirac_pauli(basis)),
      used_(used.in(basis)),
      used_in_other_basis_(used.in(other_basis_)),
      index_(index) {}

std::string LineGaps::find(std::span<Complex const> line, std::size_t n, files::Fill fill) const {
  if (auto junk = find_junk(line, used_); !junk.empty()) return junk;
  bool suspect = files::may_have_gap(line, fill);
  for (std::size_t b = 0; !suspect && b < spin_blocks; ++b)
    suspect = files::repeats_down_a_column(block_of(line, b), n);
  if (!suspect) return find_rotated_padding(line);
  if (!std::ranges::all_of(line, [](Complex z) { return std::isfinite(files::size_of(z)); }))
    return {};
  for (std::size_t b = 0; b < spin_blocks; ++b) {
    if (!used_[b]) continue;
    if (auto const found = files::find_fill(block_of(line, b), n, line, fill))
      return fmt::format("holds {} at {}", files::describe_fill(*found), name_block(b));
  }
  auto const gap = find_zeros(line, n);
  return gap.empty() ? find_rotated_padding(line) : gap;
}

std::string LineGaps::find_zeros(std::span<Complex const> line, std::size_t n) const {
  files::Census const census(line);
  if (census.underflows) return {};
  auto const sizes = block_sizes(line);
  bool const may_vanish = vanishes_by_families(sizes);
  for (std::size_t b = 0; b < spin_blocks; ++b) {
    if (used_[b] && sizes[b] == 0 && !may_vanish)
      return fmt::format("is zero at {}, which the deck uses", name_block(b));
  }
  if (auto gap = find_empty_index(line, n); !gap.empty()) return gap;
  for (std::size_t b = 0; census.is_generic && b < spin_blocks; ++b) {
    auto const block = block_of(line, b);
    // In the free field, the spatial gamma matrices vanish on the lowest vectors.
    if (!used_[b] || sizes[b] <= files::faint * census.largest ||
        files::first_row_and_column_vanish(block, n) || !files::zeros_form_gap(block, n)) {
      continue;
    }
    std::size_t const first = std::ranges::find(block, 0.0) - block.begin();
    return fmt::format("has zeros at {}, first at sink {} {} and source {} {}", name_block(b),
                       index_, first / n, index_, first % n);
  }
  return {};
}

/// Every source reaches some sink and the reverse, however sparse the line is.
std::string LineGaps::find_empty_index(std::span<Complex const> line, std::size_t n) const {
  auto const is_empty = [&](bool at_sink, std::size_t spin, std::size_t index) {
    bool is_used = false;
    for (std::size_t other = 0; other < spins; ++other) {
      std::size_t const b = at_sink ? spins * spin + other : spins * other + spin;
      is_used = is_used || used_[b];
      for (std::size_t k = 0; k < n; ++k) {
        if (block_of(line, b)[at_sink ? index * n + k : k * n + index] != 0.0) return false;
      }
    }
    return is_used;
  };
  for (bool const at_sink : {false, true}) {
    for (std::size_t k = 0; k < spins * n; ++k) {
      if (!is_empty(at_sink, k / n, k % n)) continue;
      return fmt::format("is zero for {} spin {} and {} {}", at_sink ? "sink" : "source", k / n,
                         index_, k % n);
    }
  }
  return {};
}

std::optional<std::size_t> LineGaps::grow_rotated_sizes(std::span<Complex const> line,
                                                        std::size_t k, BlockSizes& sizes) const {
  physics::SpinMatrix entry;
  for (std::size_t b = 0; b < spin_blocks; ++b) entry.entries[b] = block_of(line, b)[k];
  entry = to_other_basis_ * entry * adjoint(to_other_basis_);
  for (std::size_t b = 0; b < spin_blocks; ++b)
    sizes[b] = std::max(sizes[b], files::size_of(entry.entries[b]));
  double const noise = files::faint * std::ranges::max(sizes);
  for (std::size_t b = 0; b < spin_blocks; ++b) {
    if (used_in_other_basis_[b] && sizes[b] <= noise) return b;
  }
  return {};
}

/// Spins that were padded in one basis and then stored in the other leave no zero in the file.
std::string LineGaps::find_rotated_padding(std::span<Complex const> line) const {
  BlockSizes sizes{};
  std::size_t missing = 0;
  for (std::size_t k = 0; k < line.size() / spin_blocks; ++k) {
    auto const block = grow_rotated_sizes(line, k, sizes);
    // Whole lines leave after their first entry.
    if (!block) return {};
    missing = *block;
  }
  if (!has_field(sizes) || files::Census(line).underflows) return {};
  return fmt::format("vanishes at {} of the {} basis, which the deck uses", name_block(missing),
                     name_of(other_basis_));
}

bool LineGaps::starts_whole(std::span<Complex const> first_entries) const {
  BlockSizes sizes{};
  return find_junk(first_entries, used_).empty() && !grow_rotated_sizes(first_entries, 0, sizes);
}

bool feels_gauge_field(std::span<Complex const> line) { return has_field(block_sizes(line)); }
}  // namespace quarkloom::inputs
