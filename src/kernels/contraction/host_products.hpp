// kernels/contraction/host_products.hpp: the matrix products of a batch, on one CPU thread.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/contraction/panels.hpp"
#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
class HostProducts {
 public:
  /// For each side: enough to keep the 16 blocks of a line with 128 vectors while they serve.
  static constexpr std::size_t side_doubles = 20 * panel_doubles(128, 128);
  static constexpr std::size_t scratch_doubles = 2 * side_doubles;

  /// `scratch` starts at a cache line.
  HostProducts(bool three_products, double* scratch)
      : three_products_(three_products), scratch_(scratch) {}

  void reserve(std::size_t products);

  /// Does those of the steps that have products. A share is a band of their rows or columns.
  void run(Steps const& batch, std::span<Step const> steps, Share share);

 private:
  struct Range;
  struct Tile;

  /// Where the panels of one product's factor are.
  struct Placement {
    std::uint32_t slot = 0;
    bool is_packed = false;  // by an earlier product
    std::uint32_t next_use = 0;
  };

  /// The factors on one side of all products. Each stays in its slot until its last use.
  struct Side {
    std::vector<Placement> placements;  // of each product of the batch
    double* slots = nullptr;
    std::size_t slot_doubles = 0;
  };

  void place_factors(Steps const& batch, std::span<Step const> steps, int side, std::size_t group);
  double const* panels_of(Steps const& batch, std::uint32_t product, int side, Range lines,
                          Range inner);
  void look_ahead(Steps const& batch, std::uint32_t first, std::uint32_t end, Tile const& tile);
  void run_tile(Steps const& batch, std::span<Step const> steps, Tile const& tile, Tile const& next,
                std::size_t group);

  bool three_products_;
  double* scratch_;
  std::array<Side, 2> sides_;  // left and right
  Lookahead lookahead_;
  std::vector<std::uint32_t> sorted_, free_slots_;
};
}  // namespace quarkloom::kernels
