// support/counting_vendor.hpp: a GPU that does no work, and adds up what the work would take. This
// is the model of docs/gpu.md.
#pragma once
#include <cstddef>
#include <memory>

#include "kernels/contraction/gpu/vendor.hpp"

namespace quarkloom::support {
/// An H100 and its host.
struct Card {
  double zgemm_rate = 50e12;                    // FLOP/s
  double memory_rate = 3e12, link_rate = 50e9;  // bytes/s
  double launch_seconds = 5e-6;
  std::size_t memory_bytes = std::size_t{78} << 30U;
  int host_cores = 16;
};

struct KernelCounts {
  double seconds = 0;
  double loaded = 0, stored = 0;  // bytes
  double distinct = 0;            // of the loaded bytes, within each launch
};

struct Counts {
  std::size_t streams = 0, allocations = 0;
  std::size_t launches = 0;  // of kernels and copies
  std::size_t waits = 0;
  double link_bytes = 0, list_bytes = 0;  // the latter are among the former
  KernelCounts products, sums, traces, conversions;
  double reloading_seconds = 0;  // of the products, which a cache for their factors would save
  double counting_seconds = 0;   // of the host, which a real card would not ask for
};

/// Every survey of an input finds it sound. `counts` may be read whenever no run is under way.
[[nodiscard]] std::unique_ptr<kernels::Vendor> make_counting_vendor(Card const& card,
                                                                    Counts& counts);

/// The real GPU queue on that vendor.
[[nodiscard]] std::unique_ptr<kernels::Device> make_counting_device(Card const& card,
                                                                    Counts& counts);
}  // namespace quarkloom::support
