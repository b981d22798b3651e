// support/emulated_gpu.hpp: the GPU back end, with plain loops in place of the vendor's library.
#pragma once
#include <memory>

#include "kernels/contraction/gpu/vendor.hpp"

namespace quarkloom::support {
/// Batches, lanes and Kokkos launches are the real ones. In a GPU build, where Kokkos cannot launch
/// on the host, this is the GPU itself.
[[nodiscard]] std::unique_ptr<kernels::Device> make_emulated_gpu();

/// Likewise.
[[nodiscard]] std::unique_ptr<kernels::Vendor> make_emulated_vendor();
}  // namespace quarkloom::support
