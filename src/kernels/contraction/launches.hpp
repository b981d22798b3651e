// kernels/contraction/launches.hpp: runs the Kokkos kernels over whole batches, in the default
// execution space.
#pragma once
#include <cstddef>
#include <memory>

#include "kernels/contraction/addressing.hpp"
#include "kernels/contraction/site_work.hpp"

namespace quarkloom::kernels {
struct Combination {
  double* result;
  std::uint32_t first_source, sources;
};

/// Enqueues on one stream, and never waits for it. All lists are in device memory.
class Launcher {
 public:
  /// The first one starts Kokkos on that GPU, for the rest of the process.
  Launcher(int gpu, void* native_stream);
  Launcher(Launcher const&) = delete;
  Launcher& operator=(Launcher const&) = delete;
  ~Launcher();

  void combine(tensor::Layout layout, std::size_t extent, Combination const* combinations,
               std::size_t count, Source const* sources);

  /// Each group is spread over `lanes` threads, and `scratch` has room for all their terms' sums.
  /// No atomics: they would reorder the sum.
  void trace(TraceGroup const* groups, std::size_t count, std::size_t elements, std::size_t lanes,
             TraceSum* scratch);

  /// Fills the columns in the scratch memory, with a thread for each of `sites` from `first` on.
  void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t sites);

 private:
  struct Space;
  std::unique_ptr<Space> space_;
};
}  // namespace quarkloom::kernels
