#include "kernels/contraction/host_loops.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/addressing.hpp"

namespace quarkloom::kernels {
namespace {
constexpr std::size_t addends_at_once = 8;
constexpr Offset band = 4;  // the elements of a cache line
constexpr Offset flat_run =
    512;  // elements, which stay in the first-level cache while they are summed

/// All elements of a combination's result that differ in the last coordinate alone.
struct Row {
  int last;       // axis
  Offset extent;  // of that axis
  std::array<Offset, tensor::max_rank> at;
};

[[gnu::always_inline]] inline Offset plain_offset(Addressing const& addressing, Row const& row) {
  Offset offset = 0;
  for (int axis = 0; axis < row.last; ++axis) offset += addressing.strides[axis] * row.at[axis];
  return offset;
}

/// out[j] (+)= sign * coefficient * in[offset_of(j)] for j in [begin, end).
template <bool Accumulate, class OffsetOf>
[[gnu::always_inline]] inline void add_range(double* __restrict__ out, Source const& source,
                                             double sign, Offset begin, Offset end,
                                             OffsetOf offset_of) {
  double const* __restrict__ in = source.data;
  double const rr = sign * source.re;
  double const ir = sign * source.im;
  double const ri = -ir * source.sign_of_im;
  double const ii = rr * source.sign_of_im;
  for (Offset j = begin; j < end; ++j) {
    double const* const x = in + 2 * offset_of(j);
    double const re = rr * x[0] + ri * x[1];
    double const im = ir * x[0] + ii * x[1];
    out[2 * j] = Accumulate ? out[2 * j] + re : re;
    out[2 * j + 1] = Accumulate ? out[2 * j + 1] + im : im;
  }
}

void clear_range(double* out, Offset begin, Offset end) {
  std::fill(out + 2 * begin, out + 2 * end, 0.0);
}

struct Strided {
  Offset base, stride;
  [[gnu::always_inline]] Offset operator()(Offset j) const { return base + j * stride; }
};

struct Contiguous {
  Offset base;
  [[gnu::always_inline]] Offset operator()(Offset j) const { return base + j; }
};

struct BelowDiagonal {
  Offset base, stride, fixed, extent;
  [[gnu::always_inline]] Offset operator()(Offset j) const {
    return base + pair_index(j, fixed, extent) * stride;
  }
};

template <bool Accumulate>
[[gnu::always_inline]] inline void add_strided(double* out, Source const& source, double sign,
                                               Row const& row, Offset begin, Strided strided) {
  if (strided.stride == 1) {
    add_range<Accumulate>(out, source, sign, begin, row.extent, Contiguous{strided.base});
  } else {
    add_range<Accumulate>(out, source, sign, begin, row.extent, strided);
  }
}

template <bool Accumulate>
[[gnu::always_inline]] inline void add_row(double* out, Source const& source, Row const& row,
                                           Offset begin) {
  Addressing const& in = source.addressing;
  Offset const n = row.extent;
  Offset base = plain_offset(in, row);
  if (in.first == row.last || in.second == row.last) {
    Offset const fixed = row.at[in.first == row.last ? in.second : in.first];
    double const sign = in.second == row.last ? 1 : -1;
    add_range<Accumulate>(out, source, -sign, begin, fixed,
                          BelowDiagonal{base, in.pair_stride, fixed, n});
    if (!Accumulate && fixed >= begin) clear_range(out, fixed, fixed + 1);
    add_strided<Accumulate>(
        out, source, sign, row, begin > fixed ? begin : fixed + 1,
        {base + pair_index(fixed, Offset{0}, n) * in.pair_stride, in.pair_stride});
    return;
  }
  double sign = 1;
  if (in.first >= 0) {
    Offset const i = row.at[in.first];
    Offset const j = row.at[in.second];
    if (i == j) {
      if (!Accumulate) clear_range(out, begin, n);
      return;
    }
    sign = i < j ? 1 : -1;
    base += pair_index(i < j ? i : j, i < j ? j : i, in.pair_extent) * in.pair_stride;
  }
  add_strided<Accumulate>(out, source, sign, row, begin, {base, in.strides[row.last]});
}

/// result = the sum of the sources, each reordered, conjugated, scaled and perhaps unpacked. A
/// packed result takes the elements with i < j. With `accumulate`, the sum is added to it.
[[gnu::always_inline]] inline void combine_row(double* result, Addressing const& to,
                                               Source const* sources, int count, bool accumulate,
                                               Row const& row) {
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
    offset += pair_index(i, j, to.pair_extent) * to.pair_stride;
  }
  double* const out = result + 2 * offset;
  if (!accumulate) add_row<false>(out, sources[0], row, begin);
  for (int k = accumulate ? 0 : 1; k < count; ++k) add_row<true>(out, sources[k], row, begin);
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void combine_rows(double* result, tensor::Layout const& layout, std::span<Source const> sources,
                  Addressing const& from, bool accumulate, Share share) {
  // Rows follow each other as they do in `from`, which then is read in whole cache lines.
  Addressing const to = addressing_of(layout);
  auto const stride_of = [&](int axis) {
    if (axis == from.second) return from.pair_stride;
    return axis == from.first ? from.pair_stride * from.pair_extent / 2 : from.strides[axis];
  };
  int const last = layout.rank - 1;
  std::array<int, tensor::max_rank> all_axes{0, 1, 2, 3, 4, 5, 6, 7};
  auto const axes = std::span(all_axes).first(last);
  std::ranges::partial_sort(axes, axes.end(), {}, stride_of);

  // A band of the second axis serves a source that is contiguous along that one just as well.
  std::size_t rows = 1;
  auto extents = layout.extents;
  int const second = last > 1 ? axes[1] : last;
  if (last > 1) extents[second] = (extents[second] + band - 1) / band;
  for (int const axis : axes) rows *= extents[axis];
  Row row{last, layout.extents[last], {}};
  for (auto rest = static_cast<Offset>(share.begin(rows)); int const axis : axes) {
    row.at[axis] = rest % extents[axis];
    rest /= extents[axis];
  }
  for (std::size_t k = share.begin(rows); k < share.end(rows); ++k) {
    Offset const first = band * row.at[second];
    Offset const end = last > 1 ? std::min<Offset>(first + band, layout.extents[second]) : 1;
    for (row.at[second] = first; row.at[second] < end; ++row.at[second])
      combine_row(result, to, sources.data(), static_cast<int>(sources.size()), accumulate, row);
    row.at[second] = first / band;
    for (int const axis : axes) {
      if (++row.at[axis] < extents[axis]) break;
      row.at[axis] = 0;
    }
  }
}

/// For addends that are stored as the result is.
QUARKLOOM_FOR_EACH_VECTOR_UNIT
void combine_flat(double* result, std::size_t elements, std::span<Source const> sources,
                  bool accumulate, Share share) {
  auto const end = static_cast<Offset>(share.end(elements));
  for (auto begin = static_cast<Offset>(share.begin(elements)); begin < end; begin += flat_run) {
    Offset const stop = std::min(end, begin + flat_run);
    if (sources.empty()) clear_range(result, begin, stop);
    for (auto const& source : sources) {
      if (accumulate || &source != sources.data()) {
        add_range<true>(result, source, 1, begin, stop, Contiguous{0});
      } else {
        add_range<false>(result, source, 1, begin, stop, Contiguous{0});
      }
    }
  }
}
}  // namespace

void combine(Steps const& batch, Step const& step, Share share) {
  auto const addends = std::span(batch.addends).subspan(step.first_addend, step.addends);
  auto* const result = reinterpret_cast<double*>(step.result);
  bool const is_flat = std::ranges::all_of(addends, [&](Addend const& addend) {
    return addend.reordering.packed == batch.layout.packed &&
           std::ranges::is_sorted(std::span(addend.reordering.axes).first(batch.layout.rank));
  });
  std::array<Source, addends_at_once> sources{};
  for (std::size_t first = 0; first == 0 || first < addends.size(); first += sources.size()) {
    auto const some = std::span(sources).first(std::min(sources.size(), addends.size() - first));
    for (std::size_t k = 0; k < some.size(); ++k)
      some[k] = source_of(addends[first + k], batch.layout);
    if (is_flat) {
      combine_flat(result, tensor::count_elements(batch.layout), some, first > 0, share);
    } else {
      combine_rows(result, batch.layout, some, addressing_of(addends[0].reordering, batch.layout),
                   first > 0, share);
    }
  }
}
}  // namespace quarkloom::kernels
