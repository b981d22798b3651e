// support/emulated_gpu.hpp: the GPU back end, with plain loops in place of the vendor's library.
#pragma once
#include <memory>

#include "kernels/contraction/gpu/vendor.hpp"

namespace quarkloom::support {
inline constexpr std::size_t emulated_bytes = std::size_t{2} << 30U;

/// Batches, lanes and Kokkos launches are the real ones. In a GPU build, where Kokkos cannot launch
/// on the host, this is the GPU itself, with its own memory.
[[nodiscard]] std::unique_ptr<kernels::Device> make_emulated_gpu(
    std::size_t bytes = emulated_bytes);

/// Likewise, or null in a GPU build on a node without one.
[[nodiscard]] std::unique_ptr<kernels::Vendor> make_emulated_vendor(
    std::size_t bytes = emulated_bytes);
}  // namespace quarkloom::support
