// point/site_summer.hpp: sums a site program over a time slice, a few planes at a time.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/contraction/device.hpp"
#include "point/phases.hpp"
#include "point/reduction.hpp"

namespace quarkloom::point {
/// How a time slice is cut up, and what that costs.
struct Slicing {
  Triple box{};
  int lanes = 1;          // time slices that are summed at once
  int workers = 0;        // of each lane
  int planes = 1;         // of constant z, which a worker reads at once
  std::size_t chunk = 0;  // sites in one product
  std::size_t device_bytes = 0, host_bytes = 0;
  double multiply_adds = 0;     // of one time slice
  std::size_t slice_bytes = 0;  // of the propagators, in double precision
};

/// With fewer workers and smaller pieces if need be. Its bytes pass the limits only if the least
/// that is possible does.
[[nodiscard]] Slicing slice(Reduction const& reduction, Triple box,
                            kernels::BatchLimits batch_limits, bool on_host,
                            std::size_t device_bytes, std::size_t host_bytes);

/// Stores some planes of a quark's propagator. Several threads call it at once.
using PlaneReader = std::function<void(int quark, int first_plane, int planes, std::byte* to)>;

/// Keeps its memory and queues for all time slices and configurations.
class SiteSummer {
 public:
  SiteSummer(Reduction const& reduction, Slicing const& slicing, kernels::Device& device);

  [[nodiscard]] int lanes() const { return slicing_.lanes; }

  /// For each configuration, while no sum is under way. `single_precision` has a bit for each
  /// quark.
  void prepare(Triple origin, std::uint64_t single_precision);

  /// [momentum][column]. Each lane may be summing at once. Passes on what `read` throws.
  [[nodiscard]] std::vector<Complex> sum(int lane, PlaneReader const& read);

 private:
  struct Worker {
    kernels::Storage slab, slab_on_device, scratch, sums, sums_on_host;
    std::unique_ptr<kernels::Queue> queue;
  };

  void upload(std::byte* to, std::span<std::byte const> bytes);
  template <class T>
  T const* keep(std::vector<T> const& list);
  void work(Worker const& worker, int index, PlaneReader const& read);

  kernels::Device* device_;
  Slicing slicing_;
  Phases phases_;
  kernels::SiteSums work_;
  kernels::Storage phase_table_;
  std::vector<kernels::Storage> lists_;
  std::vector<Worker> workers_;
};
}  // namespace quarkloom::point
