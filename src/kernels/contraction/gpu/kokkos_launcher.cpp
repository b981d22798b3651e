#include <algorithm>
#include <optional>

#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/contraction/gpu/conversion_teams.hpp"
#include "kernels/contraction/gpu/launcher.hpp"
#include "kernels/contraction/gpu/product_teams.hpp"
#include "kernels/contraction/gpu/site_teams.hpp"
#include "kernels/contraction/gpu/sum_teams.hpp"
#include "kernels/contraction/gpu/trace_teams.hpp"

namespace quarkloom::kernels {
namespace {
constexpr bool is_host = Kokkos::SpaceAccessibility<ExecutionSpace, Kokkos::HostSpace>::accessible;

class KokkosLauncher final : public Launcher {
 public:
  KokkosLauncher(int gpu, void* native_stream) {
    auto const turn = use_kokkos(gpu);
    space_ = space_on<ExecutionSpace>(native_stream);
  }

  ~KokkosLauncher() override {
    auto const turn = use_kokkos();
    space_.reset();
  }

  void launch(ProductLaunch const& products, Bindings const& bindings) override {
    run("kernels::products", ProductTiles(products, bindings));
  }

  void launch(SumLaunch const& sums, Bindings const& bindings) override {
    run("kernels::sums", SumTiles(sums, bindings));
  }

  void launch(TraceLaunch const& traces, Bindings const& bindings, Number* partial_sums,
              Complex* results) override {
    run("kernels::traces", TraceTiles(traces, bindings, partial_sums));
    AddSlices const kernel{partial_sums, reinterpret_cast<Number*>(results), traces.cells.size,
                           bindings.lanes, traces.slices};
    auto const turn = use_kokkos();
    int const vector = is_host ? 1 : kernel.vector_length();
    int const threads = team_size(AddSlices::team_size / vector);
    int const teams = count_parts(int(kernel.lanes * kernel.per_lane), threads);
    Kokkos::parallel_for("kernels::add_slices",
                         Kokkos::TeamPolicy<ExecutionSpace>(*space_, teams, threads, vector),
                         kernel);
  }

  void launch(ConversionLaunch const& conversion) override {
    if (conversion.symmetry == tensor::Conversion::Symmetry::antisymmetric) {
      run("kernels::convert_antisymmetric", ConvertAntisymmetric(conversion));
    } else {
      run("kernels::convert_matrices", ConvertMatrices(conversion));
    }
  }

  void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t sites) override {
    run("kernels::site_columns", SiteColumns(work, first, sites));
  }

 private:
  /// A CPU runs these kernels only to test them, and so puts all its threads into one team.
  [[nodiscard]] int team_size(int on_gpu) const {
    return is_host ? std::min({on_gpu, space_->concurrency(), 16}) : on_gpu;
  }

  /// Kokkos refuses to launch unless as many teams as the bounds name fit a multiprocessor, and
  /// some cards have scratch memory for only one.
  template <class Kernel>
  void run(char const* name, Kernel const& kernel) {
    using Policy = Kokkos::TeamPolicy<ExecutionSpace, Kokkos::LaunchBounds<Kernel::team_size, 1>>;
    auto const turn = use_kokkos();
    Policy policy(*space_, int(kernel.teams()), team_size(Kernel::team_size));
    policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::scratch_bytes()));
    // Otherwise a large kernel goes through constant memory, and waits for the one before it.
    Kokkos::parallel_for(name,
                         Kokkos::Experimental::require(
                             policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                         kernel);
  }

  std::optional<ExecutionSpace> space_;
};
}  // namespace

std::unique_ptr<Launcher> make_kokkos_launcher(int gpu, void* native_stream) {
  return std::make_unique<KokkosLauncher>(gpu, native_stream);
}
}  // namespace quarkloom::kernels
