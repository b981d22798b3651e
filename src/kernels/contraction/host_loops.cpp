#include "kernels/contraction/host_loops.hpp"

#include <algorithm>
#include <array>

#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/bodies.hpp"

namespace quarkloom::kernels {
namespace {
// All groups visit this many doubles of their operands before any goes on, so that an operand that
// several share is fetched from memory once.
constexpr Offset doubles_per_visit = 1024;

#if !QUARKLOOM_HAS_VECTOR_TYPES
// nvcc lacks vector types, and its build uses these loops only to check the GPU.
using Line = OneComplex;
#else
using CacheLine [[gnu::vector_size(64), gnu::aligned(8), gnu::may_alias]] = double;

struct Line {
  CacheLine doubles;

  [[gnu::always_inline]] static void prefetch(double const* address) {
    __builtin_prefetch(address, 0, 2);
  }
  double& operator[](int k) { return reinterpret_cast<double*>(&doubles)[k]; }
  double operator[](int k) const { return doubles[k]; }
  [[gnu::always_inline]] Line operator*(Line const& b) const { return {doubles * b.doubles}; }
  [[gnu::always_inline]] void operator+=(Line const& b) { doubles += b.doubles; }
  [[nodiscard, gnu::always_inline]] OneComplex folded() const {
    auto const half = __builtin_shufflevector(doubles, doubles, 0, 1, 2, 3) +
                      __builtin_shufflevector(doubles, doubles, 4, 5, 6, 7);
    return {{half[0] + half[2], half[1] + half[3]}};
  }
};

#endif
constexpr Offset line_doubles = sizeof(Line) / sizeof(double);

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void combine_rows(double* result, Addressing const& to, std::span<Source const> sources, int rank,
                  Offset extent, Share share) {
  // Rows follow each other as they do in the first source, which then is read in whole cache lines.
  auto const& from = sources.front().addressing;
  auto const stride_of = [&](int axis) {
    if (axis == from.second) return from.pair_stride;
    return axis == from.first ? from.pair_stride * extent / 2 : from.strides[axis];
  };
  std::array<int, tensor::max_rank> all_axes{0, 1, 2, 3, 4, 5, 6, 7};
  auto const axes = std::span(all_axes).first(rank - 1);
  std::ranges::partial_sort(axes, axes.end(), {}, stride_of);

  std::size_t const rows = tensor::count_elements({static_cast<std::int8_t>(rank - 1)}, extent);
  Row row{rank - 1, extent, {}, 0, 1};
  for (auto rest = static_cast<Offset>(share.begin(rows)); int const axis : axes) {
    row.at[axis] = rest % extent;
    rest /= extent;
  }
  for (std::size_t k = share.begin(rows); k < share.end(rows); ++k) {
    combine_row(result, to, sources.data(), static_cast<int>(sources.size()), row);
    for (int const axis : axes) {
      if (++row.at[axis] < extent) break;
      row.at[axis] = 0;
    }
  }
}

QUARKLOOM_FOR_EACH_VECTOR_UNIT
void trace_visit(std::span<TraceGroup const> groups, Offset begin, Offset end) {
  Offset const whole_lines = begin + (end - begin) / line_doubles * line_doubles;
  auto next = groups.begin();
  for (auto const& group : groups) {
    // A visit is too short for the processor to notice the stream by itself.
    while (next + 1 != groups.end() && (&*next <= &group || next->shared == group.shared)) ++next;
    auto const* const ahead = reinterpret_cast<double const*>(next->shared);
    std::array<TraceSum, trace_group_size> sums{};
    trace_fan<Line>(group, begin, whole_lines, line_doubles, sums.data(), ahead);
    if (whole_lines < end) trace_fan<OneComplex>(group, whole_lines, end, 2, sums.data(), ahead);
    for (int k = 0; k < group.count; ++k) {
      auto const& term = group.terms[k];
      Complex const sum{sums[k].re, sums[k].im};
      *term.result = begin == 0 ? sum : *term.result + sum;
    }
  }
}
}  // namespace

void combine(Steps const& batch, Step const& step, Share share) {
  auto const extent = static_cast<Offset>(batch.extent);
  std::array<Source, most_addends> sources{};
  for (std::size_t k = 0; k < step.addends; ++k) {
    sources.at(k) = source_of(batch.addends[step.first_addend + k], batch.layout.rank, extent);
  }
  combine_rows(reinterpret_cast<double*>(step.result), addressing_of(batch.layout, extent),
               std::span(sources).first(step.addends), batch.layout.rank, extent, share);
}

void trace(std::span<TraceGroup const> groups, std::size_t elements) {
  auto const doubles = static_cast<Offset>(2 * elements);
  for (Offset begin = 0; begin < doubles; begin += doubles_per_visit) {
    trace_visit(groups, begin, std::min(doubles, begin + doubles_per_visit));
  }
}
}  // namespace quarkloom::kernels
