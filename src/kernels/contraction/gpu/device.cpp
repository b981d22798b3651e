// A GPU as the executor sees it. Each worker has a stream, so one's copies overlap another's
// arithmetic. Nothing here depends on the vendor.
#include <algorithm>

#include "kernels/contraction/gpu/queue.hpp"

namespace quarkloom::kernels {
namespace {
// Workers and readers sleep for most of the time, so there may be more of them than cores.
constexpr int least_workers = 4;
constexpr int most_workers = 16;

// For its partial sums, its lists and its BLAS.
constexpr std::size_t bytes_per_worker = std::size_t{96} << 20U;

// The lists of recordings may take one part in this many of the memory.
constexpr std::size_t parts_of_memory = 64;

class GpuDevice final : public Device {
 public:
  GpuDevice(std::unique_ptr<Vendor> vendor, int threads)
      : vendor_(std::move(vendor)),
        workers_(std::clamp(threads, least_workers, most_workers)),
        store_(*vendor_, vendor_->free_bytes() / parts_of_memory) {}

  [[nodiscard]] std::string name() const override { return vendor_->name(); }
  [[nodiscard]] std::string address() const override { return vendor_->address(); }

  // Batches must be large to fill a GPU, which is worth a much higher peak where there is room.
  [[nodiscard]] BatchLimits batch_limits() const override {
    return {.workers = workers_,
            .grain = 1e9,
            .window_bytes = std::size_t{256} << 20U,
            .window_share = 8,
            .lanes = 8,
            .splits_steps = false,
            .block_bytes = std::size_t{256} << 20U,
            .readers = workers_,
            .converts_inputs = true};
  }

  [[nodiscard]] bool is_host() const override { return false; }

  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t const free = vendor_->free_bytes();
    return free - std::min(free, workers_ * bytes_per_worker + store_.capacity());
  }

  Storage allocate(std::size_t bytes) override { return vendor_->allocate(bytes); }
  Storage allocate_host(std::size_t bytes) override { return vendor_->allocate_pinned(bytes); }
  std::unique_ptr<Queue> make_queue() override { return make_gpu_queue(*vendor_, store_); }

 private:
  std::unique_ptr<Vendor> vendor_;
  int workers_;
  ListStore store_;
};
}  // namespace

std::unique_ptr<Launcher> Vendor::make_launcher(Stream& stream) {
  return make_kokkos_launcher(index(), stream.native());
}

std::unique_ptr<Device> make_gpu_device(std::unique_ptr<Vendor> vendor, int threads) {
  return std::make_unique<GpuDevice>(std::move(vendor), threads);
}
}  // namespace quarkloom::kernels
