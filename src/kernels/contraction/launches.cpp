#include "kernels/contraction/launches.hpp"

#include <Kokkos_Core.hpp>

#include "kernels/back_end/back_end.hpp"
#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/contraction/bodies.hpp"
#include "kernels/contraction/site_bodies.hpp"

namespace quarkloom::kernels {
namespace {
using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Offset>>;

// Neighbouring threads take neighbouring elements of a row.
constexpr Offset lanes_per_row = 32;

struct CombineRows {
  Combination const* combinations;
  Source const* sources;
  Addressing to;
  int rank;
  Offset extent;

  KOKKOS_FUNCTION void operator()(Offset thread) const {
    Row row{rank - 1, extent, {}, thread % lanes_per_row, lanes_per_row};
    Offset rest = thread / lanes_per_row;
    for (int axis = rank - 2; axis >= 0; --axis, rest /= extent) row.at[axis] = rest % extent;
    Combination const& step = combinations[rest];
    combine_row(step.result, to, sources + step.first_source, static_cast<int>(step.sources), row);
  }
};

struct TraceLanes {
  TraceGroup const* groups;
  TraceSum* scratch;
  Offset elements, lanes;

  KOKKOS_FUNCTION void operator()(Offset thread) const {
    TraceSum sums[trace_group_size];  // NOLINT(modernize-avoid-c-arrays)
    trace_fan<OneComplex>(groups[thread / lanes], 2 * (thread % lanes), 2 * elements, 2 * lanes,
                          sums, reinterpret_cast<double const*>(groups[thread / lanes].shared));
    for (int k = 0; k < trace_group_size; ++k) scratch[thread * trace_group_size + k] = sums[k];
  }
};

struct SiteColumns {
  SiteSums work;
  std::size_t first;

  KOKKOS_FUNCTION void operator()(Offset thread) const {
    SiteRows<double> const columns{work.scratch + thread, work.chunk};
    SiteRows<double> const slots{columns.number(work.code.columns), work.chunk};
    load_quarks(work, first + thread, slots, LoadOneSite{});
    run_site_code<1>(work.code, slots, columns);
  }
};

struct SumLanes {
  TraceGroup const* groups;
  TraceSum const* scratch;
  Offset lanes;

  KOKKOS_FUNCTION void operator()(Offset thread) const {
    Offset const group = thread / trace_group_size;
    Offset const term = thread % trace_group_size;
    if (term >= groups[group].count) return;
    TraceSum sum;
    for (Offset lane = 0; lane < lanes; ++lane) {
      TraceSum const& part = scratch[(group * lanes + lane) * trace_group_size + term];
      sum.re += part.re;
      sum.im += part.im;
    }
    auto* const result = reinterpret_cast<double*>(groups[group].terms[term].result);
    result[0] = sum.re;
    result[1] = sum.im;
  }
};
}  // namespace

struct Launcher::Space {
  ExecutionSpace instance;
};

Launcher::Launcher(int gpu, void* native_stream) {
  auto const turn = use_kokkos(gpu);
  space_ = std::make_unique<Space>(Space{space_on<ExecutionSpace>(native_stream)});
}

Launcher::~Launcher() {
  auto const turn = use_kokkos();
  space_.reset();
}

void Launcher::combine(tensor::Layout layout, std::size_t extent, Combination const* combinations,
                       std::size_t count, Source const* sources) {
  auto const n = static_cast<Offset>(extent);
  Offset threads = static_cast<Offset>(count) * lanes_per_row;
  for (int axis = 1; axis < layout.rank; ++axis) threads *= n;
  auto const turn = use_kokkos();
  Kokkos::parallel_for(
      "kernels::combine", Range(space_->instance, 0, threads),
      CombineRows{combinations, sources, addressing_of(layout, n), layout.rank, n});
}

void Launcher::fill_site_columns(SiteSums const& work, std::size_t first, std::size_t sites) {
  auto const turn = use_kokkos();
  Kokkos::parallel_for("kernels::site_columns", Range(space_->instance, 0, Offset(sites)),
                       SiteColumns{work, first});
}

void Launcher::trace(TraceGroup const* groups, std::size_t count, std::size_t elements,
                     std::size_t lanes, TraceSum* scratch) {
  auto const turn = use_kokkos();
  Kokkos::parallel_for("kernels::trace", Range(space_->instance, 0, Offset(count * lanes)),
                       TraceLanes{groups, scratch, Offset(elements), Offset(lanes)});
  Kokkos::parallel_for("kernels::sum", Range(space_->instance, 0, Offset(count * trace_group_size)),
                       SumLanes{groups, scratch, Offset(lanes)});
}
}  // namespace quarkloom::kernels
