// A large table is a matrix product, whose inner index runs over the tensors' elements. A small one
// cannot repay the copying for that, and reads its tensors in place.
#include "kernels/contraction/host_traces.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "kernels/contraction/packs.hpp"
#include "kernels/contraction/panels.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop a pack's attributes
namespace quarkloom::kernels {
namespace {
using Operands = std::span<Complex const* const>;

// Traces for each tensor, from which a product is faster.
constexpr std::size_t least_reuse = 8;

// All tensors are read this far, in doubles, before any goes on. So each comes from memory once.
constexpr std::size_t doubles_per_visit = 768;

void trace_as_product(Operands lefts, Operands rights, std::size_t elements,
                      TraceTable const& table, double* scratch) {
  std::array const pair{PanelPair{scratch, scratch + panel_doubles(panel_tile, panel_tile)}};
  Lookahead next;
  for (std::size_t begin = 0; begin < elements; begin += panel_tile) {
    std::size_t const inner = std::min(panel_tile, elements - begin);
    next.clear();
    for (auto const side : {lefts, rights}) {
      for (auto const* const operand : begin + inner < elements ? side : Operands())
        next.add(operand + begin + inner, std::min(panel_tile, elements - begin - inner));
    }
    auto const pack = [&](Operands all, std::size_t first, bool conjugate, double* panels) {
      std::array<Complex const*, panel_tile> starts;
      std::size_t const count = std::min(panel_tile, all.size() - first);
      for (std::size_t k = 0; k < count; ++k) starts[k] = all[first + k] + begin;
      pack_along(std::span(starts).first(count), inner, {1, conjugate}, panels);
      return count;
    };
    for (std::size_t row = 0; row < lefts.size(); row += panel_tile) {
      std::size_t const rows = pack(lefts, row, false, scratch);
      for (std::size_t column = 0; column < rights.size(); column += panel_tile) {
        std::size_t const columns = pack(rights, column, table.conjugate_right,
                                         scratch + panel_doubles(panel_tile, panel_tile));
        Complex* const results = table.results + row * rights.size() + column;
        multiply(
            {rows, columns, inner, pair, begin == 0 ? nullptr : results, results, rights.size()},
            next);
      }
    }
  }
}

/// One side of a small table.
struct Side {
  Operands operands;
  std::size_t stride;  // between its results
  double sign_of_im;
};

/// The doubles from `begin` to `end`, of a table with `few` tensors on one side.
struct Visit {
  Side few, many;
  std::size_t begin, end;
  Complex* results;
};

/// Adds to the results of `Few` by `Many` tensors, from `i` and `j` on.
template <class Pack, std::size_t Few, std::size_t Many>
[[gnu::always_inline]] inline void add_block(Visit const& visit, std::size_t i, std::size_t j) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  double const* a[Few];
  double const* b[Many];
  for (std::size_t k = 0; k < Few; ++k)
    a[k] = reinterpret_cast<double const*>(visit.few.operands[i + k]);
  for (std::size_t k = 0; k < Many; ++k)
    b[k] = reinterpret_cast<double const*>(visit.many.operands[j + k]);
  Pack straight[Few][Many] = {};
  Pack crossed[Few][Many] = {};
  for (std::size_t at = visit.begin; at < visit.end; at += lanes) {
    Pack own[Few];
#pragma GCC unroll 4
    for (std::size_t k = 0; k < Few; ++k) load(own[k], a[k] + at);
#pragma GCC unroll 4
    for (std::size_t l = 0; l < Many; ++l) {
      Pack other;
      load(other, b[l] + at);
#pragma GCC unroll 4
      for (std::size_t k = 0; k < Few; ++k) straight[k][l] += own[k] * other;
      swap_parts(other, other, std::make_index_sequence<lanes>());
#pragma GCC unroll 4
      for (std::size_t k = 0; k < Few; ++k) crossed[k][l] += own[k] * other;
    }
  }
  Pack real_signs;
  Pack imaginary_signs;
  for (std::size_t w = 0; w < lanes; ++w) {
    real_signs[w] = w % 2 == 0 ? 1 : -visit.few.sign_of_im * visit.many.sign_of_im;
    imaginary_signs[w] = w % 2 == 0 ? visit.many.sign_of_im : visit.few.sign_of_im;
  }
#pragma GCC unroll 16
  for (std::size_t k = 0; k < Few * Many; ++k) {
    Pack const re = real_signs * straight[k / Many][k % Many];
    Pack const im = imaginary_signs * crossed[k / Many][k % Many];
    Complex sum;
    for (std::size_t w = 0; w < lanes; ++w) sum += Complex(re[w], im[w]);
    visit.results[(i + k / Many) * visit.few.stride + (j + k % Many) * visit.many.stride] += sum;
  }
}

template <class Pack, std::size_t Few>
[[gnu::always_inline]] inline void add_rows(Visit const& visit, std::size_t i) {
  std::size_t const count = visit.many.operands.size();
  for (std::size_t j = 0; j < count;) {
    std::size_t const many = count - j == 4 ? 2 : std::min<std::size_t>(count - j, 3);
    if (many == 3) add_block<Pack, Few, 3>(visit, i, j);
    if (many == 2) add_block<Pack, Few, 2>(visit, i, j);
    if (many == 1) add_block<Pack, Few, 1>(visit, i, j);
    j += many;
  }
}

/// The sums of a block fill three quarters of the registers.
template <class Pack>
[[gnu::always_inline]] inline void add_visit_in(Visit const& visit) {
  constexpr std::size_t most = lanes_of<Pack> / 2;
  std::size_t const count = visit.few.operands.size();
  std::size_t i = 0;
  for (; i + most <= count; i += most) add_rows<Pack, most>(visit, i);
  for (; most > 2 && i + 2 <= count; i += 2) add_rows<Pack, 2>(visit, i);
  if (i < count) add_rows<Pack, 1>(visit, i);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void add_visit(Visit const& visit) {
  if (has_wide_registers()) return add_visit_in<WidePack>(visit);
  add_visit_in<NarrowPack>(visit);
}

void trace_in_place(Operands lefts, Operands rights, std::size_t elements,
                    TraceTable const& table) {
  std::size_t const whole = elements / (lanes_of<WidePack> / 2) * (lanes_of<WidePack> / 2);
  for (std::size_t k = 0; k < lefts.size() * rights.size(); ++k) {
    table.results[k] = 0;
    for (std::size_t at = whole; at < elements; ++at) {
      Complex const right = rights[k % rights.size()][at];
      table.results[k] +=
          lefts[k / rights.size()][at] * (table.conjugate_right ? std::conj(right) : right);
    }
  }
  Visit visit{{lefts, rights.size(), 1},
              {rights, 1, table.conjugate_right ? -1.0 : 1.0},
              0,
              0,
              table.results};
  if (lefts.size() > rights.size()) std::swap(visit.few, visit.many);
  std::size_t const visits = (2 * whole + doubles_per_visit - 1) / doubles_per_visit;
  for (std::size_t k = 1; k <= visits; ++k, visit.begin = visit.end) {
    visit.end = whole * k / visits / (lanes_of<WidePack> / 2) * lanes_of<WidePack>;
    add_visit(visit);
  }
}
}  // namespace

void trace(Traces const& traces, double* scratch) {
  for (auto const& table : traces.tables) {
    auto const lefts = Operands(traces.operands).subspan(table.first_left, table.lefts);
    auto const rights = Operands(traces.operands).subspan(table.first_right, table.rights);
    if (lefts.size() * rights.size() >= least_reuse * (lefts.size() + rights.size())) {
      trace_as_product(lefts, rights, traces.elements, table, scratch);
    } else {
      trace_in_place(lefts, rights, traces.elements, table);
    }
  }
}
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
