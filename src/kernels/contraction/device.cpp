#include "kernels/contraction/device.hpp"

#include "kernels/back_end/back_end.hpp"
#include "kernels/contraction/vendor.hpp"

namespace quarkloom::kernels {
std::string_view back_end() { return is_cuda_build ? "CUDA" : "CPU"; }

std::unique_ptr<Device> make_device(DeviceOptions options) {
  if constexpr (is_cuda_build) {
    return make_gpu_device(make_cuda_vendor(options.turn), options.threads);
  } else {
    return make_host_device(options);
  }
}
}  // namespace quarkloom::kernels
