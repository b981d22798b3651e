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
  int second_axis;  // of its tiles, which span that and the last; or -1 for a vector
};

/// A part of a TraceTable, which one team sums over a slice of the elements.
struct TraceTile {
  static constexpr std::uint32_t most = 32;  // tensors on a side

  TraceTable table;
  std::uint32_t stride;   // between the rows of its results
  std::size_t first_sum;  // among those of one slice
};

/// If there are several slices, `partial_sums` has room for the `sums` of each.
struct TraceLaunch {
  Complex const* const* operands;
  TraceTile const* tiles;
  std::size_t count, elements, slices, sums;
  Complex* partial_sums;
};

/// Enqueues on one stream, and never waits for it. All lists are in device memory.
class Launcher {
 public:
  /// The first one starts Kokkos on that GPU, for the rest of the process.
  Launcher(int gpu, void* native_stream);
  Launcher(Launcher const&) = delete;
  Launcher& operator=(Launcher const&) = delete;
  ~Launcher();

  void combine(tensor::Layout const& layout, Combination const* combinations, std::size_t count,
               Source const* sources);

  /// Uses no atomics, which would reorder the sums.
  void trace(TraceLaunch const& launch);

  /// Fills the columns in the scratch memory, with a thread for each of `sites` from `first` on.
  void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t sites);

 private:
  struct Space;
  std::unique_ptr<Space> space_;
};
}  // namespace quarkloom::kernels
