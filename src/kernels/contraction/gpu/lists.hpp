// kernels/contraction/gpu/lists.hpp: batches as the kernels read them from device memory.
//
// The lists hold no addresses, only places within the batch's tables. So they are made once, and
// serve every time pair and lane, wherever the tables then lie.
#pragma once
#include <cstddef>
#include <cstdint>

#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/work.hpp"
#include "tensor/conversion.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array cannot be indexed on a device
namespace quarkloom::kernels {
/// A complex number that moves in one access of 16 bytes.
struct alignas(16) Number {
  double re, im;
};

inline Number number(Complex z) { return {z.real(), z.imag()}; }

struct Place {
  std::size_t offset = 0;  // in numbers
  std::uint32_t table = 0;

  auto operator<=>(Place const&) const = default;
};

/// A list among those of one batch.
template <class Entry>
struct List {
  std::size_t start = 0;  // in bytes
  std::uint32_t size = 0;

  [[nodiscard]] Entry const* in(std::byte const* lists) const {
    return reinterpret_cast<Entry const*>(lists + start);
  }
};

/// Where a batch's lists and tables are just now.
struct Bindings {
  std::byte const* lists = nullptr;
  Complex* const* tables = nullptr;  // [lane][table]
  std::uint32_t tables_per_lane = 0, lanes = 0;

  [[nodiscard]] QUARKLOOM_BODY Number* at(unsigned lane, Place const& place) const {
    return reinterpret_cast<Number*>(tables[lane * tables_per_lane + place.table]) + place.offset;
  }
};

/// Products and traces are computed in tiles with this many rows and columns.
inline constexpr int tile_side = 64;

// Sums of matrix products.

struct ProductTerm {
  Place left, right;
  Number coefficient;  // relative to the sum's
  tensor::Access left_access, right_access;
};

struct ProductSum {
  Place result, addend;
  Number coefficient;
  std::uint32_t first_term, terms;
  bool has_addend;
};

struct ProductLaunch {
  tensor::ProductShape shape;
  List<ProductSum> sums;
  List<ProductTerm> terms;
};

// Sums of reordered tensors. A launch renumbers the axes: its tiles span the first three, of which
// the result is contiguous along the first.

inline constexpr int sum_tile_bits = 8;
inline constexpr int sum_tile_axes = 3;
inline constexpr int operands_in_scratch = 8;

struct SumAddressing {
  Offset strides[tensor::max_rank + sum_tile_axes];  // 0 for a packed axis
  Offset pair_stride;
  int first, second, pair_extent;  // the packed axes; the extent is 0 without any
  int contiguous_bit;              // of a position in the tile; or -1 if no axis of the tile is
};

struct SumOperand {
  Place place;
  std::uint32_t addressing;
};

struct SumTerm {
  Number coefficient;
  std::uint32_t operand;  // within its group
  bool conjugate;
};

struct SumResult {
  Place place;
  std::uint32_t first_term, terms;
};

/// Results whose operands are loaded once for all of them.
struct SumGroup {
  std::uint32_t first_operand, operands, first_result, results;
};

struct SumLaunch {
  int bits[sum_tile_axes];  // the tile's sides are 2 to these powers
  std::uint32_t tiles;      // of one result
  List<std::uint32_t> extents;
  List<SumAddressing> addressings;  // the first is that of the results
  List<SumGroup> groups;
  List<SumOperand> operands;
  List<SumResult> results;
  List<SumTerm> terms;
};

// Tables of traces. A tile is the product of some left tensors with some right ones, of which only
// the cells are kept.

struct TraceCell {
  std::uint32_t result;
  std::uint8_t row, column;
};

/// A tile with few tensors is filled with several `folds`: stretches of their elements, whose
/// products lie along the diagonal.
struct TraceTile {
  std::uint64_t conjugated;  // a bit for each column of all folds
  std::uint32_t first_operand, lefts, rights, folds;
  std::uint32_t first_cell, cells;
};

struct TraceLaunch {
  std::size_t elements;
  std::uint32_t slices;  // of the elements, for a team each
  List<TraceTile> tiles;
  List<Place> operands;
  List<TraceCell> cells;  // one for each result
};

/// tensor::Conversion, with the raw values on the device.
struct ConversionLaunch {
  struct Raw {
    std::byte const* data;
    bool single_precision;
    Number fill;  // or zero
  };
  struct Block {
    Number* result;
    double weights[4];
    int blocks[4];
    int terms;
  };
  static constexpr int most_teams = 512;

  tensor::Conversion::Symmetry symmetry;
  Raw own, mirror;
  int spins, rows, columns, teams;
  double noise, mirror_sign;
  tensor::Survey* surveys;  // one for each team, in pinned memory
  Block blocks[tensor::most_blocks];
};
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
