// kernels/kmeans/bodies.hpp: the Kokkos kernels of k-means in which no two threads write the same
// number: the assignment and the ordered reduction.
#pragma once
#include <Kokkos_Core.hpp>
#include <cstring>

#include "kernels/back_end/back_end.hpp"

// std::array cannot be indexed on a device.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace quarkloom::kernels {
/// One coordinate of neighbouring points, for a warp or a few vector registers to read at once.
struct alignas(64) TileRow {
  static constexpr Offset lanes = 32;
  double of_point[lanes];
};

/// The assignment runs across points and the sums across dimensions, so each has its own layout.
struct LabelledPoints {
  double const* coordinates;  // [point][dimension]
  TileRow* rows;              // [tile][dimension]
  int* labels;                // these two are padded to whole tiles
  double* distances;          // squared
  Offset count, dimensions;

  /// In the tiles, where the later coordinates follow at intervals of TileRow::lanes.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double* first_coordinate(Offset point) const {
    return reinterpret_cast<double*>(rows + point / TileRow::lanes * dimensions) +
           point % TileRow::lanes;
  }

  /// What a point adds to a column of its cluster's sums. The last column counts the points.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double term(Offset point, Offset column) const {
    return column < dimensions ? coordinates[point * dimensions + column] : 1;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Offset columns() const { return dimensions + 1; }
};

struct Centres {
  double const* coordinates;
  Offset count;
};

KOKKOS_FORCEINLINE_FUNCTION Offset smaller(Offset a, Offset b) { return a < b ? a : b; }

/// The padding repeats the last point, so that its labels change only when a real one does.
struct FillTiles {
  LabelledPoints points;

  KOKKOS_FUNCTION void operator()(Offset point) const {
    double const* const from =
        points.coordinates + smaller(point, points.count - 1) * points.dimensions;
    double* const to = points.first_coordinate(point);
    for (Offset k = 0; k < points.dimensions; ++k) to[k * TileRow::lanes] = from[k];
  }
};

/// The nearest centres of the points in a few vector registers, or of one GPU thread's point.
template <class Pack, int Packs>
struct NearestCentres {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): on a GPU a pack is one double
  static constexpr int width = sizeof(Pack) / sizeof(double);
  Pack distance[Packs], label[Packs];

  /// Squares of differences: |x|² - 2 x·c + |c|² would cancel for points far from the origin.
  template <int Group>
  KOKKOS_FORCEINLINE_FUNCTION void compare(double const* x, Offset dimensions, Centres centres,
                                           Offset first) {
    double const* const group = centres.coordinates + first * dimensions;
    Pack squares[Group][Packs] = {};
    for (Offset k = 0; k < dimensions; ++k) {
      auto const* const row = reinterpret_cast<Pack const*>(x + k * TileRow::lanes);
      for (int c = 0; c < Group; ++c) {
        for (int p = 0; p < Packs; ++p) {
          Pack const difference = row[p] - group[c * dimensions + k];
          squares[c][p] += difference * difference;
        }
      }
    }
    for (int c = 0; c < Group; ++c) {
      Pack const number = Pack{} + static_cast<double>(first + c);
      for (int p = 0; p < Packs; ++p) {
        label[p] = squares[c][p] < distance[p] ? number : label[p];
        distance[p] = squares[c][p] < distance[p] ? squares[c][p] : distance[p];
      }
    }
  }

  /// Returns whether a label changed.
  KOKKOS_FORCEINLINE_FUNCTION bool assign(LabelledPoints const& points, Offset first,
                                          Centres centres) {
    constexpr int group = 4;
    double const* const x = points.first_coordinate(first);
    for (int p = 0; p < Packs; ++p) {
      distance[p] = Pack{} + 1e308;
      label[p] = Pack{};
    }
    Offset centre = 0;
    for (; centre + group <= centres.count; centre += group)
      compare<group>(x, points.dimensions, centres, centre);
    for (; centre < centres.count; ++centre) compare<1>(x, points.dimensions, centres, centre);

    double found[Packs * width];
    memcpy(found, label, sizeof label);
    memcpy(points.distances + first, distance, sizeof distance);
    int changes = 0;
    for (int k = 0; k < Packs * width; ++k) {
      changes |= points.labels[first + k] ^ static_cast<int>(found[k]);
      points.labels[first + k] = static_cast<int>(found[k]);
    }
    return changes != 0;
  }
};

/// The ordered reduction sums each block of points in order, and then the blocks in order.
struct Blocks {
  Offset size, count;
  Offset cells;  // of one block's sums: clusters times columns
  double* sums;  // [block][cluster][column]
};

/// A thread sums `width` columns of one block.
struct SumBlocks {
  LabelledPoints points;
  Blocks blocks;
  Offset width;  // 1, or all

  KOKKOS_FUNCTION void operator()(Offset thread) const {
    Offset const columns = points.columns();
    Offset const block = thread * width / columns;
    Offset const first = thread * width % columns;
    Offset const last_dimension = smaller(first + width, points.dimensions);
    double* const sums = blocks.sums + block * blocks.cells;
    for (Offset row = 0; row < blocks.cells; row += columns) {
      for (Offset k = first; k < first + width; ++k) sums[row + k] = 0;
    }
    Offset const end = smaller((block + 1) * blocks.size, points.count);
    for (Offset point = block * blocks.size; point < end; ++point) {
      double* KOKKOS_RESTRICT const row = sums + points.labels[point] * columns;
      double const* KOKKOS_RESTRICT const x = points.coordinates + point * points.dimensions;
      for (Offset k = first; k < last_dimension; ++k) row[k] += x[k];
      if (first + width == columns) row[points.dimensions] += 1;
    }
  }
};

struct JoinBlocks {
  Blocks blocks;
  double* sums;

  KOKKOS_FUNCTION void operator()(Offset cell) const {
    double sum = 0;
    for (Offset block = 0; block < blocks.count; ++block)
      sum += blocks.sums[block * blocks.cells + cell];
    sums[cell] = sum;
  }
};
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
