#include "kernels/contraction/launches.hpp"

#include <Kokkos_Core.hpp>

#include "kernels/back_end/back_end.hpp"
#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/contraction/combine_teams.hpp"
#include "kernels/contraction/site_bodies.hpp"
#include "kernels/contraction/trace_teams.hpp"

namespace quarkloom::kernels {
namespace {
using ExecutionSpace = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Offset>>;
using Teams = Kokkos::TeamPolicy<ExecutionSpace>;

/// The team size is for a GPU; other spaces choose their own.
template <class Kernel>
void launch_teams(char const* name, ExecutionSpace const& space, std::size_t teams,
                  Kernel const& kernel) {
  constexpr bool is_host =
      Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible;
  Teams policy = is_host ? Teams(space, int(teams), Kokkos::AUTO)
                         : Teams(space, int(teams), Kernel::team_size);
  Kokkos::parallel_for(name, policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_bytes())),
                       kernel);
}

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

void Launcher::combine(tensor::Layout const& layout, Combination const* combinations,
                       std::size_t count, Source const* sources) {
  CombineTiles const kernel(layout, combinations, sources);
  auto const turn = use_kokkos();
  launch_teams("kernels::combine", space_->instance, count * kernel.teams_per_step, kernel);
}

void Launcher::fill_site_columns(SiteSums const& work, std::size_t first, std::size_t sites) {
  auto const turn = use_kokkos();
  Kokkos::parallel_for("kernels::site_columns", Range(space_->instance, 0, Offset(sites)),
                       SiteColumns{work, first});
}

void Launcher::trace(TraceLaunch const& launch) {
  auto const turn = use_kokkos();
  launch_teams("kernels::trace", space_->instance, launch.count * launch.slices,
               TraceTiles{launch});
  if (launch.slices == 1) return;
  launch_teams("kernels::add_slices", space_->instance, launch.count, AddSlices{launch});
}
}  // namespace quarkloom::kernels
