// kernels/contraction/gpu/product_teams.hpp: sums of matrix products. A team makes one tile of a
// result from all its terms, so the result is written once and never read.
#pragma once
#include "kernels/contraction/gpu/tile_product.hpp"

namespace quarkloom::kernels {
class ProductTiles {
  static constexpr int terms_in_scratch = 32;

  /// A term, with its factors from the tile's first row and column on.
  struct Term {
    Number coefficient;
    Number const *left, *right;
    tensor::Access left_access, right_access;
    bool negates, is_scaled;
  };

 public:
  static constexpr int team_size = TileProduct::threads;
  static constexpr std::size_t scratch_bytes() {
    return bytes_of_scratch<Number>(TileProduct::scratch_size) +
           bytes_of_scratch<Term>(terms_in_scratch);
  }

  ProductTiles(ProductLaunch const& launch, Bindings const& bindings)
      : sums_(view_of(launch.sums, bindings)),
        terms_(view_of(launch.terms, bindings)),
        bindings_(bindings),
        rows_(int(launch.shape.rows)),
        columns_(int(launch.shape.columns)),
        inner_(int(launch.shape.inner)),
        across_(count_parts(columns_, tile_side)),
        tiles_(across_ * count_parts(rows_, tile_side)) {}

  [[nodiscard]] std::size_t teams() const { return bindings_.lanes * sums_.size() * tiles_; }

  KOKKOS_FUNCTION void operator()(Team const& team) const {
    unsigned const tile = unsigned(team.league_rank()) % tiles_;
    unsigned const of_all_lanes = unsigned(team.league_rank()) / tiles_;
    unsigned const lane = of_all_lanes / unsigned(sums_.size());
    ProductSum const& sum = sums_(of_all_lanes % unsigned(sums_.size()));
    int const row = tile_side * int(tile / across_);
    int const column = tile_side * int(tile % across_);
    int const rows = lesser(rows_ - row, +tile_side);
    int const columns = lesser(columns_ - column, +tile_side);

    TileProduct product(team, rows, columns);
    auto const terms = take_scratch<Term>(team, terms_in_scratch);
    for (unsigned first = 0; first < sum.terms; first += terms_in_scratch) {
      int const count = lesser(int(sum.terms - first), +terms_in_scratch);
      for_team(team, count, [&](int k) {
        terms(k) = locate(terms_(sum.first_term + first + k), lane, row, column);
      });
      team.team_barrier();
      Factors factors{*this, terms.data(), rows, columns};
      product.add(factors, count * count_parts(inner_, +TileProduct::depth));
    }

    Offset const corner = Offset{row} * columns_ + column;
    Number* const result = bindings_.at(lane, sum.result) + corner;
    Number const* const addend = sum.has_addend ? bindings_.at(lane, sum.addend) + corner : nullptr;
    Number const coefficient = sum.coefficient;
    auto const store = [&](int i, int j, Number value) {
      Offset const at = Offset{i} * columns_ + j;
      value = coefficient * value;
      result[at] = addend == nullptr ? value : value + addend[at];
    };
    product.for_each_sum<0>(store);
    product.for_each_sum<1>(store);
  }

 private:
  /// A position among the inner indices of all terms.
  struct Cursor {
    int term = 0, k = 0;

    KOKKOS_FORCEINLINE_FUNCTION void advance(int inner) {
      k += TileProduct::depth;
      if (k >= inner) *this = {term + 1, 0};
    }
  };

  struct Factors {
    ProductTiles const& kernel;
    Term const* terms;
    int rows, columns;
    Cursor fetching{}, multiplying{};

    KOKKOS_FORCEINLINE_FUNCTION void fetch(unsigned thread, Number* stage) const {
      Term const& term = terms[fetching.term];
      fetch(thread, stage, 0, term.left, rows, kernel.rows_,
            term.left_access == tensor::Access::plain);
      fetch(thread, stage, tile_side, term.right, columns, kernel.columns_,
            term.right_access != tensor::Access::plain);
    }

    /// Neighbouring threads take neighbouring numbers, whichever way the factor lies.
    KOKKOS_FORCEINLINE_FUNCTION void fetch(unsigned thread, Number* stage, int first_line,
                                           Number const* factor, int lines, int all_lines,
                                           bool inner_is_contiguous) const {
      int const inner = kernel.inner_;
      int const remaining = inner - fetching.k;
      if (inner_is_contiguous) {
        constexpr int step = TileProduct::threads / TileProduct::depth;
        int const line = thread / TileProduct::depth;
        int const k = thread % TileProduct::depth;
        Number const* from = factor + (Offset{line} * inner + fetching.k + k);
        QUARKLOOM_UNROLL
        for (int m = 0; m < TileProduct::per_thread; ++m, from += Offset{step} * inner) {
          start_copy(stage + TileProduct::position(first_line + line, k) + m * step, from,
                     line + m * step < lines && k < remaining);
        }
      } else {
        constexpr int step = TileProduct::threads / tile_side;
        int const line = thread % tile_side;
        int const k = thread / tile_side;
        Number const* from = factor + (Offset{fetching.k + k} * all_lines + line);
        QUARKLOOM_UNROLL
        for (int m = 0; m < TileProduct::per_thread; ++m, from += Offset{step} * all_lines) {
          start_copy(stage + TileProduct::position(first_line + line, k + m * step), from,
                     line < lines && k + m * step < remaining);
        }
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void fetched() { fetching.advance(kernel.inner_); }

    KOKKOS_FORCEINLINE_FUNCTION Modifiers next() {
      Term const& term = terms[multiplying.term];
      multiplying.advance(kernel.inner_);
      return {term.right_access == tensor::Access::adjoint ? ~std::uint64_t{0} : 0,
              term.left_access == tensor::Access::adjoint, term.negates,
              term.is_scaled ? &term.coefficient : nullptr};
    }
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Term locate(ProductTerm const& term, unsigned lane,
                                                        Offset row, Offset column) const {
    bool const negates = term.coefficient == Number{-1, 0};
    return {term.coefficient,
            bindings_.at(lane, term.left) +
                row * (term.left_access == tensor::Access::plain ? inner_ : 1),
            bindings_.at(lane, term.right) +
                column * (term.right_access == tensor::Access::plain ? 1 : inner_),
            term.left_access,
            term.right_access,
            negates,
            !negates && !(term.coefficient == Number{1, 0})};
  }

  ListView<ProductSum> sums_;
  ListView<ProductTerm> terms_;
  Bindings bindings_;
  int rows_, columns_, inner_;
  unsigned across_, tiles_;
};
}  // namespace quarkloom::kernels
