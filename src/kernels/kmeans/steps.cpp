#include "kernels/kmeans/steps.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>

#include "kernels/back_end/back_end.hpp"
#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/kmeans/bodies.hpp"
#include "kernels/kmeans/contended.hpp"

namespace quarkloom::kernels {
namespace {
using Space = Kokkos::DefaultExecutionSpace;
using Teams = Kokkos::TeamPolicy<Space>;
constexpr bool space_is_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

Offset parts(Offset whole, Offset part) { return (whole + part - 1) / part; }

/// An array on the host, with a twin on the GPU if the kernels run there. It starts undefined.
template <class T>
class Mirrored {
 public:
  Mirrored(Offset size, bool on_gpu) : host_(new T[size]), size_(size), on_gpu_(on_gpu) {
    if (on_gpu) device_ = Kokkos::View<T*>("kernels::kmeans", size);
  }

  [[nodiscard]] T* for_kernels() { return on_gpu_ ? device_.data() : host_.get(); }
  void upload(std::span<T const> values) {
    std::copy(values.begin(), values.end(), host_.get());
    if (on_gpu_) Kokkos::deep_copy(device_, host_view());
  }
  void clear() {
    std::vector<T> const zeros(size_);
    upload(zeros);
  }
  std::span<T> download() {
    if (on_gpu_) Kokkos::deep_copy(host_view(), device_);
    return {host_.get(), size_};
  }

 private:
  auto host_view() { return Kokkos::View<T*, Kokkos::HostSpace>(host_.get(), size_); }

  std::unique_ptr<T[]> host_;
  Kokkos::View<T*> device_;
  std::size_t size_;
  bool on_gpu_;
};

template <class Pack, int Packs>
KOKKOS_FORCEINLINE_FUNCTION bool assign_tile(LabelledPoints const& points, Offset tile,
                                             Centres centres) {
  NearestCentres<Pack, Packs> nearest;
  bool changed = false;
  for (Offset lane = 0; lane < TileRow::lanes; lane += Packs * nearest.width)
    changed |= nearest.assign(points, tile * TileRow::lanes + lane, centres);
  return changed;
}

#if !QUARKLOOM_ON_DEVICE
QUARKLOOM_FOR_EACH_VECTOR_UNIT
bool assign_in_packs(LabelledPoints const& points, Offset tile, Centres centres) {
  return has_wide_registers() ? assign_tile<WidePack, 4>(points, tile, centres)
                              : assign_tile<NarrowPack, 2>(points, tile, centres);
}
#endif

/// A thread takes a tile or a point.
struct Assign {
  LabelledPoints points;
  Centres centres;
  bool by_tile;

  KOKKOS_FUNCTION void operator()(Offset thread, Offset& changes) const {
#if !QUARKLOOM_ON_DEVICE
    if (by_tile) {
      changes += assign_in_packs(points, thread, centres) ? 1 : 0;
      return;
    }
#endif
    NearestCentres<double, 1> nearest;
    changes += nearest.assign(points, thread, centres) ? 1 : 0;
  }
};
}  // namespace

struct LloydSteps::State {
  double const* given;
  Offset count, dimensions, clusters;
  KMeansLaunch launch;
  CentreUpdate update;

  // On a busy node each launch waits for a time slice, far longer than one thread needs for these.
  bool stays_here = space_is_host && launch == KMeansLaunch::automatic &&
                    update == CentreUpdate::ordered && count < 8192 &&
                    count * clusters * dimensions < 20'000'000;
  bool with_kokkos = launch != KMeansLaunch::without_kokkos && !stays_here && kokkos_can_start();
  bool on_gpu = with_kokkos && !space_is_host;
  bool thread_per_point = on_gpu || launch == KMeansLaunch::as_on_gpu;
  // Before the arrays, which need Kokkos until they are freed.
  std::unique_lock<std::mutex> turn = with_kokkos ? use_kokkos() : std::unique_lock<std::mutex>();

  Offset tiles = parts(count, TileRow::lanes);
  Offset cells = clusters * (dimensions + 1);
  // From the problem alone, since it decides the bits. The blocks' sums stay far smaller than the
  // points.
  Offset block_size = std::max<Offset>(1024, 8 * clusters);
  Mirrored<double> copy{on_gpu ? count * dimensions : 0, on_gpu};
  Mirrored<TileRow> rows{tiles * dimensions, on_gpu};
  Mirrored<int> labels{tiles * TileRow::lanes, on_gpu};
  Mirrored<double> distances{tiles * TileRow::lanes, on_gpu};
  Mirrored<double> centres{clusters * dimensions, on_gpu};
  Mirrored<double> sums{cells, on_gpu};
  Mirrored<double> block_sums{parts(count, block_size) * cells, on_gpu};
  Mirrored<int> locks{cells, on_gpu};
  LabelledPoints points{on_gpu ? copy.for_kernels() : given,
                        rows.for_kernels(),
                        labels.for_kernels(),
                        distances.for_kernels(),
                        count,
                        dimensions};

  /// With `total`, the sum of what the threads add to it.
  template <class Body, class... Total>
  void run(char const* label, Offset threads, Body const& body, Total&... total) const {
    if (!with_kokkos) {
      for (Offset thread = 0; thread < threads; ++thread) body(thread, total...);
      return;
    }
    Kokkos::RangePolicy<Space, Kokkos::IndexType<Offset>> const range(0, threads);
    if constexpr (sizeof...(total) == 0) {
      Kokkos::parallel_for(label, range, body);
    } else {
      Kokkos::parallel_reduce(label, range, body, total...);
    }
  }

  void sum_in_order() {
    Blocks const blocks{block_size, parts(count, block_size), cells, block_sums.for_kernels()};
    Offset const width = thread_per_point ? 1 : points.columns();
    run("kernels::kmeans_blocks", blocks.count * points.columns() / width,
        SumBlocks{points, blocks, width});
    run("kernels::kmeans_join", cells, JoinBlocks{blocks, sums.for_kernels()});
  }

  /// One launch for each window that fits a team's scratch memory.
  void sum_in_teams(bool lock_per_cell) {
    AddUnderTeamLocks body{points, sums.for_kernels(), {}, lock_per_cell};
    auto const teams = [](Offset league, int size) {
      return Teams(static_cast<int>(league), size)
          .set_scratch_size(0, Kokkos::PerTeam(AddUnderTeamLocks::scratch_bytes));
    };
    // On a CPU Kokkos::AUTO gives teams of one thread, which would need no locks.
    int const size =
        std::min(on_gpu ? 128 : 2, teams(1, 1).team_size_max(body, Kokkos::ParallelForTag()));
    Offset const league = std::min(parts(count, 1024), parts(Space().concurrency(), size));
    Offset const width = smaller(points.columns(), AddUnderTeamLocks::max_cells);
    Offset const height = AddUnderTeamLocks::max_cells / width;
    for (Offset row = 0; row < clusters; row += height) {
      for (Offset column = 0; column < points.columns(); column += width) {
        body.window = {row, smaller(height, clusters - row), column,
                       smaller(width, points.columns() - column)};
        Kokkos::parallel_for("kernels::kmeans_team_locks", teams(league, size), body);
      }
    }
  }

  void sum_with_contention() {
    sums.clear();
    using Update = CentreUpdate;
    bool const lock_per_cell =
        update == Update::global_dimension_locks || update == Update::team_dimension_locks;
    if (update == Update::atomics) {
      run("kernels::kmeans_atomics", count, AddAtomically{points, sums.for_kernels()});
    } else if (update == Update::team_cluster_locks || update == Update::team_dimension_locks) {
      sum_in_teams(lock_per_cell);
    } else {
      locks.clear();
      LockedSums const locked{sums.for_kernels(),
                              locks.for_kernels(),
                              {0, clusters, 0, points.columns()},
                              lock_per_cell};
      run("kernels::kmeans_global_locks", count, AddUnderGlobalLocks{points, locked});
    }
  }
};

LloydSteps::LloydSteps(Points points, KMeansOptions const& options)
    : state_(new State{points.coordinates.data(), Offset(points.count()), Offset(points.dimensions),
                       Offset(options.clusters), options.launch, options.update}) {
  if (state_->on_gpu) state_->copy.upload(points.coordinates);
  state_->labels.clear();
  state_->run("kernels::kmeans_tiles", state_->tiles * TileRow::lanes, FillTiles{state_->points});
}

LloydSteps::~LloydSteps() = default;

bool LloydSteps::assign(std::span<double const> centres) {
  State& state = *state_;
  state.centres.upload(centres);
  Assign const body{state.points,
                    {state.centres.for_kernels(), Offset(centres.size()) / state.dimensions},
                    !state.thread_per_point};
  Offset changes = 0;
  state.run("kernels::kmeans_assign", body.by_tile ? state.tiles : state.count, body, changes);
  return changes != 0;
}

std::span<int const> LloydSteps::labels() { return state_->labels.download().first(state_->count); }

std::span<double const> LloydSteps::distances() {
  return state_->distances.download().first(state_->count);
}

std::span<double const> LloydSteps::sums() {
  if (state_->update == CentreUpdate::ordered || !state_->with_kokkos) {
    state_->sum_in_order();
  } else {
    state_->sum_with_contention();
  }
  if (state_->with_kokkos) Space().fence();
  return state_->sums.download();
}

std::string kmeans_space() {
  if (!kokkos_can_start()) return "no Kokkos, 1 thread";
  auto const turn = use_kokkos();
  int const threads = Space().concurrency();
  return Space::name() + (", " + std::to_string(threads)) + (threads == 1 ? " thread" : " threads");
}
}  // namespace quarkloom::kernels
