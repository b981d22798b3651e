#include "kernels/contraction/device.hpp"

#include <stdexcept>

#include "kernels/back_end/back_end.hpp"
#include "kernels/back_end/kokkos_session.hpp"
#include "kernels/contraction/gpu/vendor.hpp"

namespace quarkloom::kernels {
std::unique_ptr<Recording> Queue::record(Steps const& /*steps*/,
                                         std::span<Complex* const> /*tables*/) {
  return nullptr;
}

std::unique_ptr<Recording> Queue::record(Traces const& /*traces*/,
                                         std::span<Complex* const> /*tables*/) {
  return nullptr;
}

void Queue::replay(Recording const& /*recording*/, std::span<Complex* const> /*tables*/,
                   Complex* /*results*/) {
  throw std::logic_error("this device makes no recordings");
}

tensor::Survey Queue::convert(tensor::Conversion const& /*conversion*/) {
  throw std::logic_error("this device converts no inputs");
}

std::string_view back_end() { return is_cuda_build ? "CUDA" : "CPU"; }

std::unique_ptr<Vendor> find_gpu([[maybe_unused]] int turn) {
  if constexpr (is_cuda_build) {
    if (kokkos_has_gpu()) return make_cuda_vendor(turn);
  }
  return nullptr;
}

std::unique_ptr<Device> make_device(DeviceOptions options) {
  if constexpr (is_cuda_build) {
    auto device = make_gpu_device(make_cuda_vendor(options.turn), options.threads);
    check_kernels(*device);
    return device;
  } else {
    return make_host_device(options);
  }
}
}  // namespace quarkloom::kernels
