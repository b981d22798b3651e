// kernels/contraction/gpu/launcher.hpp: starts the kernels on one stream.
#pragma once
#include <cstddef>
#include <memory>

#include "kernels/contraction/gpu/lists.hpp"
#include "kernels/contraction/site_work.hpp"

namespace quarkloom::kernels {
/// Never waits for the stream. No kernel uses atomics, which would reorder its sums.
class Launcher {
 public:
  Launcher() = default;
  Launcher(Launcher const&) = delete;
  Launcher& operator=(Launcher const&) = delete;
  virtual ~Launcher() = default;

  virtual void launch(ProductLaunch const& products, Bindings const& bindings) = 0;
  virtual void launch(SumLaunch const& sums, Bindings const& bindings) = 0;

  /// `partial_sums` has room for all results of each slice and lane. `results` is pinned memory,
  /// and takes one lane after another.
  virtual void launch(TraceLaunch const& traces, Bindings const& bindings, Number* partial_sums,
                      Complex* results) = 0;

  virtual void launch(ConversionLaunch const& conversion) = 0;

  /// Fills the columns in the scratch memory, for `sites` from `first` on.
  virtual void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t sites) = 0;
};

/// In Kokkos's default execution space. The first one starts Kokkos on that GPU, for the rest of
/// the process.
[[nodiscard]] std::unique_ptr<Launcher> make_kokkos_launcher(int gpu, void* native_stream);
}  // namespace quarkloom::kernels
