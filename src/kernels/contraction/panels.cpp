#include "kernels/contraction/panels.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/contraction/packs.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop a pack's attributes
namespace quarkloom::kernels {
namespace {
// The left panels of this many rows stay in the second-level cache, while one plane of up to three
// right panels stays in the first.
constexpr std::size_t band_rows = 64;
constexpr std::size_t most_panels = 3;

/// The extra step keeps planes of a round length out of each other's cache sets.
template <class Pack>
[[gnu::always_inline]] inline std::size_t plane_doubles(std::size_t inner) {
  return (inner + 1) * lanes_of<Pack>;
}

/// Goes through a Lookahead in a given number of turns.
class Fetcher {
 public:
  Fetcher(Lookahead const& next, std::size_t turns)
      : runs_(next.runs()), lines_(std::min(most_lines, next.elements() / per_line / turns + 1)) {}

  [[gnu::always_inline]] void take_turn() {
    for (std::size_t k = 0; k < lines_ && !runs_.empty(); ++k) {
      __builtin_prefetch(runs_.front().data() + at_, 0, 2);
      if ((at_ += per_line) < runs_.front().size()) continue;
      at_ = 0;
      runs_ = runs_.subspan(1);
    }
  }

 private:
  static constexpr std::size_t per_line = 4;
  static constexpr std::size_t most_lines = 32;  // more at once would only wait for each other

  std::span<std::span<Complex const> const> runs_;
  std::size_t lines_, at_ = 0;
};

struct PlaneWriter {
  double rr, ri, ir, ii;
  std::size_t plane;

  PlaneWriter(Scaling scaling, std::size_t plane_size)
      : rr(scaling.factor.real()),
        ri(scaling.conjugate ? scaling.factor.imag() : -scaling.factor.imag()),
        ir(scaling.factor.imag()),
        ii(scaling.conjugate ? -rr : rr),
        plane(plane_size) {}

  template <class Pack>
  [[gnu::always_inline]] void operator()(Pack const& re, Pack const& im, double* out) const {
    Pack const real = rr * re + ri * im;
    Pack const imaginary = ir * re + ii * im;
    store(out, real);
    store(out + plane, imaginary);
    store(out + 2 * plane, Pack(real + imaginary));
  }
};

template <class Pack>
[[gnu::always_inline]] inline void pack_along_in(std::span<Complex const* const> lines,
                                                 std::size_t inner, Scaling scaling, double* out) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  PlaneWriter const write(scaling, plane_doubles<Pack>(inner));
  for (std::size_t first = 0; first < lines.size(); first += lanes, out += 3 * write.plane) {
    // Past the last line, any will do: its results are not stored.
    auto const line = [&](std::size_t j) {
      return reinterpret_cast<double const*>(lines[std::min(first + j, lines.size() - 1)]);
    };
    double const* in[lanes];
    double const* next[lanes];
    for (std::size_t j = 0; j < lanes; ++j) {
      in[j] = line(j);
      next[j] = line(j + lanes);
    }
    std::size_t k = 0;
    for (; k + lanes / 2 <= inner; k += lanes / 2) {
      Pack block[lanes];
#pragma GCC unroll 8
      for (std::size_t j = 0; j < lanes; ++j) {
        load(block[j], in[j] + 2 * k);
        __builtin_prefetch(next[j] + 2 * k, 0, 2);
      }
      transpose_packs(block);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < lanes / 2; ++j)
        write(block[2 * j], block[2 * j + 1], out + (k + j) * lanes);
    }
    for (; k < inner; ++k) {
      for (std::size_t j = 0; j < lanes; ++j)
        write(in[j][2 * k], in[j][2 * k + 1], out + k * lanes + j);
    }
  }
}

template <class Pack>
[[gnu::always_inline]] inline void pack_across_in(Complex const* data, std::size_t stride,
                                                  std::size_t lines, std::size_t inner,
                                                  Scaling scaling, double* out) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  constexpr std::size_t group = 8;  // rows of the source that are read side by side
  PlaneWriter const write(scaling, plane_doubles<Pack>(inner));
  for (std::size_t begin = 0; begin < inner; begin += group) {
    std::size_t const end = std::min(inner, begin + group);
    std::size_t const ahead = end < inner ? 2 * group * stride : 0;
    for (std::size_t first = 0; first < lines; first += lanes) {
      double* const panel = out + first / lanes * 3 * write.plane;
      for (std::size_t k = begin; k < end; ++k) {
        auto const* const in = reinterpret_cast<double const*>(data + k * stride + first);
        Pack re{};
        Pack im{};
        if (first + lanes <= lines) {
          for (std::size_t j = 0; j < 2 * lanes; j += 8) __builtin_prefetch(in + ahead + j, 0, 2);
          load_complex(re, im, in);
        } else {
          for (std::size_t j = 0; first + j < lines; ++j) {
            re[j] = in[2 * j];
            im[j] = in[2 * j + 1];
          }
        }
        write(re, im, panel + k * lanes);
      }
    }
  }
}

template <class Pack>
[[gnu::always_inline]] inline void pack_planes_in(double const* data, std::size_t stride,
                                                  std::size_t lines, std::size_t inner,
                                                  double* out) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  constexpr std::size_t group = 8;
  std::size_t const plane = plane_doubles<Pack>(inner);
  for (std::size_t begin = 0; begin < inner; begin += group) {
    for (std::size_t first = 0; first < lines; first += lanes) {
      for (std::size_t k = begin; k < std::min(inner, begin + group); ++k) {
        double* const to = out + first / lanes * 3 * plane + k * lanes;
        Pack re;
        Pack im;
        load(re, data + 2 * k * stride + first);
        load(im, data + (2 * k + 1) * stride + first);
        store(to, re);
        store(to + plane, im);
        store(to + 2 * plane, Pack(re + im));
      }
    }
  }
}

/// One real product: a plane of the left panel at `left` with that of `Panels` right ones.
template <class Pack, std::size_t Panels>
[[gnu::always_inline]] inline void multiply_planes(PanelProduct const& product, std::size_t left,
                                                   std::size_t right,
                                                   Pack (&out)[lanes_of<Pack>][Panels]) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  std::size_t const panel = 3 * plane_doubles<Pack>(product.inner);
  Pack sums[lanes][Panels] = {};
  for (auto const& pair : product.pairs) {
    double const* a = pair.left + left;
    double const* b = pair.right + right;
#pragma GCC unroll 4
    for (std::size_t k = product.inner; k > 0; --k, a += lanes, b += lanes) {
      Pack columns[Panels];
#pragma GCC unroll 3
      for (std::size_t p = 0; p < Panels; ++p) load(columns[p], b + p * panel);
#pragma GCC unroll 8
      for (std::size_t row = 0; row < lanes; ++row) {
#pragma GCC unroll 3
        for (std::size_t p = 0; p < Panels; ++p) sums[row][p] += a[row] * columns[p];
      }
    }
  }
#pragma GCC unroll 8
  for (std::size_t row = 0; row < lanes; ++row) {
#pragma GCC unroll 3
    for (std::size_t p = 0; p < Panels; ++p) out[row][p] = sums[row][p];
  }
}

/// Writes up to a pack of results, from `column` on.
template <class Pack>
[[gnu::always_inline]] inline void put_together(PanelProduct const& product, std::size_t row,
                                                std::size_t column, Pack const& re,
                                                Pack const& im) {
  std::size_t const at = row * product.stride + column;
  Complex const* const base = product.base == nullptr ? nullptr : product.base + at;
  if (column + lanes_of<Pack> <= product.columns) {
    store_complex(reinterpret_cast<double*>(product.result + at), re, im,
                  reinterpret_cast<double const*>(base));
    return;
  }
  for (std::size_t j = 0; column + j < product.columns; ++j)
    product.result[at + j] = Complex(re[j], im[j]) + (base == nullptr ? 0.0 : base[j]);
}

/// The rows from `begin` to `end` of `Panels` panels of columns.
template <class Pack, std::size_t Panels>
[[gnu::always_inline]] inline void multiply_band(PanelProduct const& product, Fetcher& fetcher,
                                                 std::size_t begin, std::size_t end,
                                                 std::size_t column) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  std::size_t const plane = plane_doubles<Pack>(product.inner);
  Pack parts[3][band_rows / lanes][lanes][Panels];
  for (std::size_t part = 0; part < 3; ++part) {
    for (std::size_t row = begin; row < end; row += lanes) {
      // The lines of the result arrive while their last part is computed.
      for (std::size_t j = 0; part == 2 && j < lanes * Panels * lanes / 4; ++j) {
        constexpr std::size_t per_row = Panels * lanes / 4;
        std::size_t const at = std::min(row + j / per_row, end - 1) * product.stride +
                               std::min(column + j % per_row * 4, product.columns - 1);
        __builtin_prefetch(product.result + at, 1, 2);
      }
      fetcher.take_turn();
      multiply_planes<Pack, Panels>(product, (row / lanes * 3 + part) * plane,
                                    (column / lanes * 3 + part) * plane,
                                    parts[part][(row - begin) / lanes]);
    }
  }
  for (std::size_t row = 0; row < end - begin; ++row) {
    for (std::size_t p = 0; p < Panels; ++p) {
      Pack const& reals = parts[0][row / lanes][row % lanes][p];
      Pack const& imaginaries = parts[1][row / lanes][row % lanes][p];
      Pack const& sums = parts[2][row / lanes][row % lanes][p];
      put_together<Pack>(product, begin + row, column + p * lanes, reals - imaginaries,
                         sums - reals - imaginaries);
    }
  }
}

template <class Pack>
[[gnu::always_inline]] inline void multiply_in(PanelProduct const& product, Lookahead const& next) {
  constexpr std::size_t lanes = lanes_of<Pack>;
  std::size_t const bands = (product.rows + band_rows - 1) / band_rows;
  std::size_t const height = ((product.rows + bands - 1) / bands + lanes - 1) / lanes * lanes;
  Fetcher fetcher(next, 1 + product.rows / lanes * (product.columns / lanes));
  for (std::size_t begin = 0; begin < product.rows; begin += height) {
    std::size_t const end = std::min(product.rows, begin + height);
    for (std::size_t column = 0; column < product.columns;) {
      // A single panel has too few sums to hide their latency, so four go as two and two.
      std::size_t const rest = (product.columns - column + lanes - 1) / lanes;
      std::size_t const panels = rest == 4 ? 2 : std::min(rest, most_panels);
      if (panels == 3) multiply_band<Pack, 3>(product, fetcher, begin, end, column);
      if (panels == 2) multiply_band<Pack, 2>(product, fetcher, begin, end, column);
      if (panels == 1) multiply_band<Pack, 1>(product, fetcher, begin, end, column);
      column += panels * lanes;
    }
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void pack_along_here(std::span<Complex const* const> lines, std::size_t inner, Scaling scaling,
                     double* panels) {
  if (has_wide_registers()) return pack_along_in<WidePack>(lines, inner, scaling, panels);
  pack_along_in<NarrowPack>(lines, inner, scaling, panels);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void pack_across_here(Complex const* data, std::size_t stride, std::size_t lines, std::size_t inner,
                      Scaling scaling, double* panels) {
  if (has_wide_registers())
    return pack_across_in<WidePack>(data, stride, lines, inner, scaling, panels);
  pack_across_in<NarrowPack>(data, stride, lines, inner, scaling, panels);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void pack_planes_here(double const* data, std::size_t stride, std::size_t lines, std::size_t inner,
                      double* panels) {
  if (has_wide_registers()) return pack_planes_in<WidePack>(data, stride, lines, inner, panels);
  pack_planes_in<NarrowPack>(data, stride, lines, inner, panels);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void multiply_here(PanelProduct const& product, Lookahead const& next) {
  if (has_wide_registers()) return multiply_in<WidePack>(product, next);
  multiply_in<NarrowPack>(product, next);
}
}  // namespace

// Clang can choose among a function's vector units only within one file.
void pack_along(std::span<Complex const* const> lines, std::size_t inner, Scaling scaling,
                double* panels) {
  pack_along_here(lines, inner, scaling, panels);
}

void pack_across(Complex const* data, std::size_t stride, std::size_t lines, std::size_t inner,
                 Scaling scaling, double* panels) {
  pack_across_here(data, stride, lines, inner, scaling, panels);
}

void pack_planes(double const* data, std::size_t stride, std::size_t lines, std::size_t inner,
                 double* panels) {
  pack_planes_here(data, stride, lines, inner, panels);
}

void multiply(PanelProduct const& product, Lookahead const& next) { multiply_here(product, next); }
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
