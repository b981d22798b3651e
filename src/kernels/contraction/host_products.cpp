#include "kernels/contraction/host_products.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "kernels/back_end/blas.hpp"

namespace quarkloom::kernels {
struct HostProducts::Range {
  std::size_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }

  /// The size of equal tiles of at most `panel_tile`, in whole panels.
  [[nodiscard]] std::size_t tile_size() const {
    std::size_t const count = (size() + panel_tile - 1) / panel_tile;
    return count == 1 ? size() : ((size() + count - 1) / count + 7) / 8 * 8;
  }

  template <class Visit>
  void for_each_tile(Visit visit) const {
    for (std::size_t first = begin; first < end; first += tile_size())
      visit(Range{first, std::min(end, first + tile_size())});
  }
};

struct HostProducts::Tile {
  Range rows, columns, inner;
};

namespace {
using tensor::Access;

// Below this size, copying the operands costs more than the fourth product.
constexpr std::size_t least_for_three_products = 8;

constexpr std::uint32_t never = UINT32_MAX;

/// One side of a product, as lines that run along the inner index.
struct Factor {
  Complex const* data;
  bool is_along;  // whether a line is contiguous
  Scaling scaling;

  /// The smaller factor takes the coefficient, so that the larger serves under any.
  Factor(Steps const& batch, std::uint32_t index, int side) {
    auto const& product = batch.products[index];
    Access const access = side == 0 ? product.left_access : product.right_access;
    data = side == 0 ? product.left : product.right;
    is_along = (access == Access::plain) == (side == 0);
    bool const is_smaller = (batch.shape.rows <= batch.shape.columns) == (side == 0);
    scaling = {is_smaller ? product.coefficient : 1, access == Access::adjoint};
  }

  [[nodiscard]] auto key() const {
    return std::tuple(reinterpret_cast<std::uintptr_t>(data), is_along, scaling.conjugate,
                      scaling.factor.real(), scaling.factor.imag());
  }
};

/// The part of an operand that provides these rows and columns of a `rows` x `columns` factor.
Matrix<Complex> part_of(Complex const* data, Access access, std::size_t rows, std::size_t columns,
                        std::size_t row, std::size_t column) {
  if (access == Access::plain) return {data + row * columns + column, columns, access};
  return {data + column * rows + row, rows, access};
}

Complex const* base_of(Steps const& batch, Step const& step) {
  return step.addends == 0 ? nullptr : batch.addends[step.first_addend].operand;
}

template <class Range>
void run_with_blas(Steps const& batch, Step const& step, Range rows, Range columns) {
  auto const [m, n, k] = batch.shape;
  Complex const* const base = base_of(batch, step);
  for (std::size_t row = rows.begin; base != nullptr && row < rows.end; ++row) {
    std::size_t const start = row * n + columns.begin;
    std::copy_n(base + start, columns.size(), step.result + start);
  }
  bool accumulate = base != nullptr;
  for (auto const& product : std::span(batch.products).subspan(step.first_product, step.products)) {
    gemm({rows.size(), columns.size(), k}, product.coefficient,
         part_of(product.left, product.left_access, m, k, rows.begin, 0),
         part_of(product.right, product.right_access, k, n, 0, columns.begin), accumulate,
         step.result + rows.begin * n + columns.begin, n);
    accumulate = true;
  }
}

/// Calls visit(first, end) for each run of at most `group` products that are summed in registers.
template <class Visit>
void for_each_group(Step const& step, std::size_t group, Visit visit) {
  std::uint32_t const end = step.first_product + step.products;
  for (std::uint32_t first = step.first_product; first < end; first += group)
    visit(first, std::min<std::uint32_t>(end, first + group));
}
}  // namespace

void HostProducts::reserve(std::size_t products) {
  for (auto& side : sides_) side.placements.reserve(products);
  sorted_.reserve(products);
  free_slots_.reserve(products);
}

/// The first `group` slots take the factors that are not kept. A freed slot is used again first,
/// while it is still in the cache.
void HostProducts::place_factors(Steps const& batch, std::span<Step const> steps, int side,
                                 std::size_t group) {
  auto& placements = sides_.at(side).placements;
  placements.assign(batch.products.size(), {0, false, never});
  sorted_.clear();
  for (auto const& step : steps) {
    for (std::uint32_t k = 0; k < step.products; ++k) sorted_.push_back(step.first_product + k);
  }
  auto const key = [&](std::uint32_t k) { return Factor(batch, k, side).key(); };
  std::ranges::sort(sorted_, {}, [&](std::uint32_t k) { return std::pair(key(k), k); });
  for (std::size_t k = 1; k < sorted_.size(); ++k) {
    if (key(sorted_[k - 1]) == key(sorted_[k])) placements[sorted_[k - 1]].next_use = sorted_[k];
  }

  std::size_t const slots = side_doubles / sides_.at(side).slot_doubles;
  std::uint32_t unused = group;
  free_slots_.clear();
  auto const place = [&](Placement& placement, std::uint32_t passing) {
    if (!placement.is_packed) {
      if (placement.next_use != never && free_slots_.empty() && unused < slots)
        free_slots_.push_back(unused++);
      placement.slot = passing;
      if (placement.next_use == never || free_slots_.empty()) return;
      placement.slot = free_slots_.back();
      free_slots_.pop_back();
    }
    if (placement.next_use == never) return;
    placements[placement.next_use].slot = placement.slot;
    placements[placement.next_use].is_packed = true;
  };
  for (auto const& step : steps) {
    for_each_group(step, group, [&](std::uint32_t first, std::uint32_t end) {
      for (auto k = first; k < end; ++k) place(placements[k], k - first);
      for (auto k = first; k < end; ++k) {
        if (placements[k].is_packed && placements[k].next_use == never)
          free_slots_.push_back(placements[k].slot);
      }
    });
  }
}

double const* HostProducts::panels_of(Steps const& batch, std::uint32_t product, int side,
                                      Range lines, Range inner) {
  auto const& [placements, slots, slot_doubles] = sides_.at(side);
  double* const panels = slots + placements[product].slot * slot_doubles;
  if (placements[product].is_packed) return panels;
  Factor const factor(batch, product, side);
  if (factor.is_along) {
    std::array<Complex const*, panel_tile> starts;
    for (std::size_t k = 0; k < lines.size(); ++k)
      starts[k] = factor.data + (lines.begin + k) * batch.shape.inner + inner.begin;
    pack_along(std::span(starts).first(lines.size()), inner.size(), factor.scaling, panels);
  } else {
    std::size_t const stride = side == 0 ? batch.shape.rows : batch.shape.columns;
    pack_across(factor.data + inner.begin * stride + lines.begin, stride, lines.size(),
                inner.size(), factor.scaling, panels);
  }
  return panels;
}

/// At the factors of these products that are not in panels yet.
void HostProducts::look_ahead(Steps const& batch, std::uint32_t first, std::uint32_t end,
                              Tile const& tile) {
  lookahead_.clear();
  for (auto k = 2 * first; k < 2 * end; ++k) {
    int const side = static_cast<int>(k % 2);
    if (sides_.at(side).placements[k / 2].is_packed) continue;
    Factor const factor(batch, k / 2, side);
    Range major = side == 0 ? tile.rows : tile.columns;
    Range minor = tile.inner;
    std::size_t stride = batch.shape.inner;
    if (!factor.is_along) {
      std::swap(major, minor);
      stride = side == 0 ? batch.shape.rows : batch.shape.columns;
    }
    std::size_t const rows_in_run = minor.size() == stride ? major.size() : 1;
    for (std::size_t row = major.begin; row < major.end; row += rows_in_run)
      lookahead_.add(factor.data + row * stride + minor.begin, rows_in_run * minor.size());
  }
}

void HostProducts::run_tile(Steps const& batch, std::span<Step const> steps, Tile const& tile,
                            Tile const& next, std::size_t group) {
  std::size_t const start = tile.rows.begin * batch.shape.columns + tile.columns.begin;
  std::uint32_t const begin = steps.front().first_product;
  std::uint32_t const last = steps.back().first_product + steps.back().products;
  for (auto const& step : steps) {
    Complex const* base = tile.inner.begin == 0 ? base_of(batch, step) : step.result;
    for_each_group(step, group, [&](std::uint32_t first, std::uint32_t end) {
      std::array<PanelPair, panel_tile / least_for_three_products> pairs;
      for (auto k = first; k < end; ++k) {
        pairs.at(k - first) = {panels_of(batch, k, 0, tile.rows, tile.inner),
                               panels_of(batch, k, 1, tile.columns, tile.inner)};
      }
      std::uint32_t const following = end == last ? begin : end;
      look_ahead(batch, following, std::min(last, following + end - first),
                 end == last ? next : tile);
      multiply({tile.rows.size(), tile.columns.size(), tile.inner.size(),
                std::span(pairs).first(end - first), base == nullptr ? nullptr : base + start,
                step.result + start, batch.shape.columns},
               lookahead_);
      base = step.result;
    });
  }
}

void HostProducts::run(Steps const& batch, std::span<Step const> steps, Share share) {
  Range rows{0, batch.shape.rows};
  Range columns{0, batch.shape.columns};
  Range const inner{0, batch.shape.inner};
  bool const is_small =
      std::min({rows.size(), columns.size(), inner.size()}) < least_for_three_products;
  Range& longer = rows.size() >= columns.size() ? rows : columns;
  longer = {share.begin(longer.end), share.end(longer.end)};
  if (longer.size() == 0) return;
  if (!three_products_ || is_small) {
    for (auto const& step : steps) {
      if (step.products > 0) run_with_blas(batch, step, rows, columns);
    }
    return;
  }
  std::size_t const group = panel_tile / inner.tile_size();
  for (int side = 0; side < 2; ++side) {
    sides_.at(side).slots = scratch_ + side * side_doubles;
    sides_.at(side).slot_doubles =
        panel_doubles((side == 0 ? rows : columns).tile_size(), inner.tile_size());
    place_factors(batch, steps, side, group);
  }
  // A tile is done once the next is known.
  std::optional<Tile> waiting;
  rows.for_each_tile([&](Range tile_rows) {
    columns.for_each_tile([&](Range tile_columns) {
      inner.for_each_tile([&](Range tile_inner) {
        Tile const next{tile_rows, tile_columns, tile_inner};
        if (waiting) run_tile(batch, steps, *waiting, next, group);
        waiting = next;
      });
    });
  });
  run_tile(batch, steps, waiting.value(), {}, group);
}
}  // namespace quarkloom::kernels
