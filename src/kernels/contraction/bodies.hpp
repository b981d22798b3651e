// kernels/contraction/bodies.hpp: the loops of the Kokkos kernels. A CPU worker calls them
// directly, as one lane; a GPU launch spreads them over many. Complex numbers are pairs of doubles
// here.
#pragma once
#include <Kokkos_Macros.hpp>
#include <cstddef>
#include <cstdint>

#include "kernels/contraction/addressing.hpp"

// std::array cannot be indexed on a device.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace quarkloom::kernels {
/// The position of i < j among all such pairs.
KOKKOS_FORCEINLINE_FUNCTION Offset pair_index(Offset i, Offset j, Offset extent) {
  return i * (2 * extent - i - 3) / 2 + j - 1;
}

/// All elements of a combination's result that differ in the last coordinate alone.
struct Row {
  int last;  // axis
  Offset extent;
  Offset at[tensor::max_rank];
  Offset lane, lanes;
};

KOKKOS_FORCEINLINE_FUNCTION Offset plain_offset(Addressing const& addressing, Row const& row) {
  Offset offset = 0;
  for (int axis = 0; axis < row.last; ++axis) offset += addressing.strides[axis] * row.at[axis];
  return offset;
}

/// out[j] (+)= sign * coefficient * in[offset_of(j)] for this lane's j in [begin, end).
template <bool Accumulate, class OffsetOf>
KOKKOS_FORCEINLINE_FUNCTION void add_range(double* __restrict__ out, Source const& source,
                                           double sign, Row const& row, Offset begin, Offset end,
                                           OffsetOf offset_of) {
  double const* __restrict__ in = source.data;
  double const rr = sign * source.re;
  double const ir = sign * source.im;
  double const ri = -ir * source.sign_of_im;
  double const ii = rr * source.sign_of_im;
  // Each j belongs to one lane whatever the range, since several addends write it in turn.
  Offset const first = begin + (row.lane + row.lanes - begin % row.lanes) % row.lanes;
  for (Offset j = first; j < end; j += row.lanes) {
    double const* const x = in + 2 * offset_of(j);
    double const re = rr * x[0] + ri * x[1];
    double const im = ir * x[0] + ii * x[1];
    out[2 * j] = Accumulate ? out[2 * j] + re : re;
    out[2 * j + 1] = Accumulate ? out[2 * j + 1] + im : im;
  }
}

KOKKOS_FORCEINLINE_FUNCTION void clear_range(double* out, Row const& row, Offset begin,
                                             Offset end) {
  for (Offset j = begin; j < end; ++j) {
    if (j % row.lanes == row.lane) out[2 * j] = out[2 * j + 1] = 0;
  }
}

struct Strided {
  Offset base, stride;
  KOKKOS_FORCEINLINE_FUNCTION Offset operator()(Offset j) const { return base + j * stride; }
};

struct Contiguous {
  Offset base;
  KOKKOS_FORCEINLINE_FUNCTION Offset operator()(Offset j) const { return base + j; }
};

struct BelowDiagonal {
  Offset base, stride, fixed, extent;
  KOKKOS_FORCEINLINE_FUNCTION Offset operator()(Offset j) const {
    return base + pair_index(j, fixed, extent) * stride;
  }
};

template <bool Accumulate>
KOKKOS_FORCEINLINE_FUNCTION void add_strided(double* out, Source const& source, double sign,
                                             Row const& row, Offset begin, Strided strided) {
  if (strided.stride == 1) {
    add_range<Accumulate>(out, source, sign, row, begin, row.extent, Contiguous{strided.base});
  } else {
    add_range<Accumulate>(out, source, sign, row, begin, row.extent, strided);
  }
}

template <bool Accumulate>
KOKKOS_FORCEINLINE_FUNCTION void add_row(double* out, Source const& source, Row const& row,
                                         Offset begin) {
  Addressing const& in = source.addressing;
  Offset const n = row.extent;
  Offset base = plain_offset(in, row);
  if (in.first == row.last || in.second == row.last) {
    Offset const fixed = row.at[in.first == row.last ? in.second : in.first];
    double const sign = in.second == row.last ? 1 : -1;
    add_range<Accumulate>(out, source, -sign, row, begin, fixed,
                          BelowDiagonal{base, in.pair_stride, fixed, n});
    if (!Accumulate && fixed >= begin) clear_range(out, row, fixed, fixed + 1);
    add_strided<Accumulate>(out, source, sign, row, begin > fixed ? begin : fixed + 1,
                            {base + pair_index(fixed, 0, n) * in.pair_stride, in.pair_stride});
    return;
  }
  double sign = 1;
  if (in.first >= 0) {
    Offset const i = row.at[in.first];
    Offset const j = row.at[in.second];
    if (i == j) {
      if (!Accumulate) clear_range(out, row, begin, n);
      return;
    }
    sign = i < j ? 1 : -1;
    base += (i < j ? pair_index(i, j, n) : pair_index(j, i, n)) * in.pair_stride;
  }
  add_strided<Accumulate>(out, source, sign, row, begin, {base, in.strides[row.last]});
}

/// result = the sum of the sources, each reordered, conjugated, scaled and perhaps unpacked. A
/// packed result takes the elements with i < j.
KOKKOS_FORCEINLINE_FUNCTION void combine_row(double* result, Addressing const& to,
                                             Source const* sources, int count, Row const& row) {
  Offset offset = plain_offset(to, row);
  Offset begin = 0;
  if (to.first >= 0) {
    Offset const i = row.at[to.first];
    Offset const j = to.second == row.last ? 0 : row.at[to.second];
    if (to.second == row.last) {
      begin = i + 1;
    } else if (i >= j) {
      return;
    }
    offset += pair_index(i, j, row.extent) * to.pair_stride;
  }
  double* const out = result + 2 * offset;
  add_row<false>(out, sources[0], row, begin);
  for (int k = 1; k < count; ++k) add_row<true>(out, sources[k], row, begin);
}

/// Adds the packs at begin, begin + stride, ... below `end`, counted in doubles, to the sums of
/// `Count` terms. A `Pack` is a vector of doubles with [], elementwise arithmetic and folded(),
/// which adds up its complex numbers. It may also prefetch the tensor `ahead`.
template <class Pack, int Count>
KOKKOS_FORCEINLINE_FUNCTION void trace_range(TraceGroup const& group, Offset begin, Offset end,
                                             Offset stride, TraceSum* sums, double const* ahead) {
  constexpr int width = sizeof(Pack) / sizeof(double);
  Pack straight[Count] = {};
  Pack crossed[Count] = {};
  for (Offset at = begin; at < end; at += stride) {
    Pack const shared =
        *reinterpret_cast<Pack const*>(reinterpret_cast<double const*>(group.shared) + at);
    Pack::prefetch(ahead + at);
    Pack swapped = {};
    for (int w = 0; w < width; ++w) swapped[w] = shared[w % 2 == 0 ? w + 1 : w - 1];
    for (int k = 0; k < Count; ++k) {
      Pack const other = *reinterpret_cast<Pack const*>(
          reinterpret_cast<double const*>(group.terms[k].other) + at);
      straight[k] += shared * other;
      crossed[k] += swapped * other;
    }
  }
  for (int k = 0; k < Count; ++k) {
    double const of_shared = group.terms[k].conjugate == Conjugate::shared ? -1 : 1;
    double const of_other = group.terms[k].conjugate == Conjugate::other ? -1 : 1;
    auto const alike = straight[k].folded();
    auto const mixed = crossed[k].folded();
    sums[k].re += alike[0] - of_shared * of_other * alike[1];
    sums[k].im += of_shared * mixed[0] + of_other * mixed[1];
  }
}

template <class Pack>
KOKKOS_FORCEINLINE_FUNCTION void trace_fan(TraceGroup const& group, Offset begin, Offset end,
                                           Offset stride, TraceSum* sums, double const* ahead) {
  if (group.count == 1) trace_range<Pack, 1>(group, begin, end, stride, sums, ahead);
  if (group.count == 2) trace_range<Pack, 2>(group, begin, end, stride, sums, ahead);
  if (group.count == 3) trace_range<Pack, 3>(group, begin, end, stride, sums, ahead);
  if (group.count == 4) trace_range<Pack, 4>(group, begin, end, stride, sums, ahead);
}

/// The narrowest Pack: one complex number.
struct alignas(16) OneComplex {
  double parts[2];

  KOKKOS_FORCEINLINE_FUNCTION static void prefetch(double const* /*address*/) {}
  KOKKOS_FORCEINLINE_FUNCTION double& operator[](int k) { return parts[k]; }
  KOKKOS_FORCEINLINE_FUNCTION double operator[](int k) const { return parts[k]; }
  KOKKOS_FORCEINLINE_FUNCTION OneComplex operator*(OneComplex const& b) const {
    return {{parts[0] * b[0], parts[1] * b[1]}};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION OneComplex folded() const { return *this; }
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(OneComplex const& b) {
    parts[0] += b[0];
    parts[1] += b[1];
  }
};
}  // namespace quarkloom::kernels
// NOLINTEND(modernize-avoid-c-arrays)
