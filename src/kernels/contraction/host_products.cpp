#include "kernels/contraction/host_products.hpp"

#include <algorithm>
#include <memory>

#include "kernels/back_end/back_end.hpp"
#include "kernels/back_end/blas.hpp"

namespace quarkloom::kernels {
namespace {
using Range = HostProducts::Range;
using tensor::Access;

// The planes of such tiles stay in a core's second-level cache, and OpenBLAS does products of up to
// this many multiply-adds without first copying the operands.
constexpr std::size_t tile = 128;
constexpr std::size_t most_multiply_adds = 1'000'000;
constexpr std::size_t plane = tile * tile + 24;  // offset, so that planes do not share cache sets

// Below this size, taking the operands apart costs more than the fourth product.
constexpr std::size_t least_for_three_products = 16;

/// The size of equal tiles of at most `most`, in whole cache lines.
std::size_t tile_size(std::size_t size, std::size_t most) {
  std::size_t const count = (size + most - 1) / most;
  return ((size + count - 1) / count + 7) / 8 * 8;
}

template <class Visit>
void for_each_tile(Range range, std::size_t most, Visit visit) {
  std::size_t const step = tile_size(range.size(), most);
  for (std::size_t begin = range.begin; begin < range.end; begin += step) {
    visit(Range{begin, std::min(range.end, begin + step)});
  }
}

/// Scales and perhaps conjugates a complex number, and stores it in the three planes.
struct Scaling {
  double rr, ri, ir, ii;

  Scaling(Complex factor, bool conjugate)
      : rr(factor.real()),
        ri(conjugate ? factor.imag() : -factor.imag()),
        ir(factor.imag()),
        ii(conjugate ? -factor.real() : factor.real()) {}

  [[gnu::always_inline]] void operator()(double const* in, double* out) const {
    double const re = rr * in[0] + ri * in[1];
    double const im = ir * in[0] + ii * in[1];
    out[0] = re;
    out[plane] = im;
    out[2 * plane] = re + im;
  }
};

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void take_apart(double const* in, std::size_t stride, std::size_t rows, std::size_t columns,
                Scaling store, double* out) {
  for (std::size_t row = 0; row < rows; ++row, in += 2 * stride, out += columns) {
#pragma omp simd
    for (std::size_t k = 0; k < columns; ++k) store(in + 2 * k, out + k);
  }
}

/// Eight rows at a time, so that each store fills a cache line.
QUARKLOOM_FOR_EACH_VECTOR_UNIT
void take_apart_transposed(double const* in, std::size_t stride, std::size_t rows,
                           std::size_t columns, Scaling store, double* out) {
  std::size_t row = 0;
  for (; row + 8 <= rows; row += 8) {
    for (std::size_t k = 0; k < columns; ++k) {
#pragma omp simd
      for (std::size_t w = 0; w < 8; ++w)
        store(in + 2 * ((row + w) * stride + k), out + k * rows + row + w);
    }
  }
  for (; row < rows; ++row) {
    for (std::size_t k = 0; k < columns; ++k)
      store(in + 2 * (row * stride + k), out + k * rows + row);
  }
}

/// (a + ib)(c + id) = ac - bd + i((a + b)(c + d) - ac - bd)
QUARKLOOM_FOR_EACH_VECTOR_UNIT
void put_together(double const* __restrict__ in, std::size_t rows, std::size_t columns,
                  double const* __restrict__ base, double* __restrict__ out, std::size_t stride) {
  for (std::size_t row = 0; row < rows; ++row, in += columns) {
    std::size_t const start = 2 * row * stride;
    for (std::size_t k = 0; k < columns; ++k) {
      double const re = in[k] - in[plane + k];
      double const im = in[2 * plane + k] - in[k] - in[plane + k];
      out[start + 2 * k] = base == nullptr ? re : re + base[start + 2 * k];
      out[start + 2 * k + 1] = base == nullptr ? im : im + base[start + 2 * k + 1];
    }
  }
}

/// The part of an operand that provides these rows and columns of a `rows` x `columns` factor.
Matrix<Complex> part_of(Complex const* data, Access access, std::size_t rows, std::size_t columns,
                        std::size_t row, std::size_t column) {
  if (access == Access::plain) return {data + row * columns + column, columns, access};
  return {data + column * rows + row, rows, access};
}

void run_with_four_products(ProductSum const& sum, Range rows, Range columns) {
  auto const [m, n, k] = sum.shape;
  for (std::size_t row = rows.begin; sum.base != nullptr && row < rows.end; ++row) {
    std::size_t const start = row * n + columns.begin;
    std::copy_n(sum.base + start, columns.size(), sum.result + start);
  }
  bool accumulate = sum.base != nullptr;
  for (auto const& product : sum.products) {
    gemm({rows.size(), columns.size(), k}, product.coefficient,
         part_of(product.left, product.left_access, m, k, rows.begin, 0),
         part_of(product.right, product.right_access, k, n, 0, columns.begin), accumulate,
         sum.result + rows.begin * n + columns.begin, n);
    accumulate = true;
  }
}
}  // namespace

HostProducts::HostProducts(bool three_products)
    : three_products_(three_products), scratch_(9 * plane + 8) {
  void* start = scratch_.data();
  std::size_t room = scratch_.size() * sizeof(double);
  left_.data = static_cast<double*>(std::align(64, 9 * plane * sizeof(double), start, room));
  right_.data = left_.data + 3 * plane;
  sums_ = right_.data + 3 * plane;
}

/// A factor that serves several tiles or steps in a row is taken apart only once. The planes are
/// never transposed, since real products run fastest that way.
void HostProducts::fill(Planes& planes, Planes const& wanted, std::size_t rows,
                        std::size_t columns) {
  if (planes == wanted) return;
  planes = wanted;
  auto const part =
      part_of(wanted.source, wanted.access, rows, columns, wanted.rows.begin, wanted.columns.begin);
  auto const* const in = reinterpret_cast<double const*>(part.data);
  Scaling const store(wanted.coefficient, wanted.access == Access::adjoint);
  if (wanted.access == Access::plain) {
    take_apart(in, part.stride, wanted.rows.size(), wanted.columns.size(), store, planes.data);
  } else {
    take_apart_transposed(in, part.stride, wanted.columns.size(), wanted.rows.size(), store,
                          planes.data);
  }
}

void HostProducts::run_tile(ProductSum const& sum, Range rows, Range columns) {
  auto const real_part = [](Planes const& planes, std::size_t part) {
    return Matrix<double>{planes.data + part * plane, planes.columns.size(), Access::plain};
  };
  bool accumulate = false;
  for (auto const& product : sum.products) {
    for_each_tile({0, sum.shape.inner}, tile, [&](Range inner) {
      fill(left_, {left_.data, product.left, product.coefficient, product.left_access, rows, inner},
           sum.shape.rows, sum.shape.inner);
      fill(right_, {right_.data, product.right, 1, product.right_access, inner, columns},
           sum.shape.inner, sum.shape.columns);
      for (std::size_t part = 0; part < 3; ++part) {
        gemm({rows.size(), columns.size(), inner.size()}, real_part(left_, part),
             real_part(right_, part), accumulate, sums_ + part * plane, columns.size());
      }
      accumulate = true;
    });
  }
  std::size_t const start = rows.begin * sum.shape.columns + columns.begin;
  put_together(sums_, rows.size(), columns.size(),
               sum.base == nullptr ? nullptr : reinterpret_cast<double const*>(sum.base + start),
               reinterpret_cast<double*>(sum.result + start), sum.shape.columns);
}

void HostProducts::run(ProductSum const& sum, Share share) {
  Range rows{0, sum.shape.rows};
  Range columns{0, sum.shape.columns};
  Range& longer = rows.size() >= columns.size() ? rows : columns;
  longer = {share.begin(longer.end), share.end(longer.end)};
  if (longer.size() == 0) return;
  if (!three_products_ ||
      std::min({sum.shape.rows, sum.shape.columns, sum.shape.inner}) < least_for_three_products) {
    run_with_four_products(sum, rows, columns);
    return;
  }
  std::size_t const area = tile_size(columns.size(), tile) * tile_size(sum.shape.inner, tile);
  for_each_tile(columns, tile, [&](Range tile_columns) {
    for_each_tile(rows, std::min(tile, most_multiply_adds / area / 8 * 8),
                  [&](Range tile_rows) { run_tile(sum, tile_rows, tile_columns); });
  });
}
}  // namespace quarkloom::kernels
