#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "kernels/back_end/blas.hpp"
#include "kernels/contraction/device.hpp"
#include "kernels/contraction/host_loops.hpp"
#include "kernels/contraction/host_products.hpp"
#include "kernels/contraction/host_traces.hpp"

namespace quarkloom::kernels {
namespace {
// A thread maps a stack, a malloc arena, our panels and a BLAS buffer. OpenBLAS tries for ever if
// it cannot.
constexpr std::size_t address_space_per_thread = std::size_t{228} << 20U;
constexpr int other_threads = 2;

// On small decks, this many workers use up what one thread can read.
constexpr int workers_per_reader = 16;

class HostQueue final : public Queue {
 public:
  HostQueue(bool three_products, Storage scratch)
      : scratch_(std::move(scratch)),
        products_(three_products, reinterpret_cast<double*>(scratch_.get())) {
    keep_blas_on_this_thread();
  }

  void enter() override { keep_blas_on_this_thread(); }
  void reserve(Room const& room) override { products_.reserve(room.products); }

  void run(Steps const& batch, Share share) override {
    std::span steps(batch.steps);
    // A part with whole steps has no operand to share, unless the steps have some in common.
    bool const are_long = std::max(batch.shape.rows, batch.shape.columns) >= 256U * share.count;
    if (steps.size() >= share.count && !are_long) {
      steps = steps.first(share.end(steps.size())).subspan(share.begin(steps.size()));
      share = {};
    }
    for (auto const& step : steps) {
      if (step.products == 0) combine(batch, step, share);
    }
    if (!batch.products.empty()) products_.run(batch, steps, share);
  }

  void run(Traces const& traces) override {
    trace(traces, reinterpret_cast<double*>(scratch_.get()));
  }

  void run(SiteSums const& work) override {
    for (std::size_t first = 0; first < work.slab.sites; first += work.chunk) {
      std::size_t const sites = std::min(work.chunk, work.slab.sites - first);
      fill_site_columns(work, first, first + sites);
      std::size_t const rows = 2 * std::size_t{work.code.columns};
      gemm({work.phase_count, rows, sites},
           {work.phases + first, work.phase_stride, tensor::Access::plain},
           {work.scratch, work.chunk, tensor::Access::transposed}, work.accumulate || first > 0,
           work.sums, rows);
    }
  }

  void copy(std::span<Copy const> copies) override {
    for (auto const& [to, from, bytes] : copies) std::memcpy(to, from, bytes);
  }

  void wait() override {}

 private:
  Storage scratch_;
  HostProducts products_;
};

class HostDevice final : public Device {
 public:
  explicit HostDevice(DeviceOptions options) : options_(options), room_(available_address_space()) {
    std::size_t const threads = room_ / address_space_per_thread;
    if (threads <= other_threads + 1) {
      throw InputError(Problem{"ulimit -v",
                               "the limit on address space leaves no room for a worker's BLAS",
                               "raise it to 1.5 GiB or more, and bound the memory with --memory"});
    }
    // At least half of it stays for tensors.
    options_.threads =
        static_cast<int>(std::clamp<std::size_t>(threads / 2 - other_threads, 1, options.threads));
    room_ -= (options_.threads + other_threads) * address_space_per_thread;
  }

  [[nodiscard]] std::string name() const override {
    return "CPU, " + std::to_string(options_.threads) +
           (options_.threads == 1 ? " thread" : " threads");
  }

  // A batch takes about 0.3 ms, which hides the cost of handing it out.
  [[nodiscard]] BatchLimits batch_limits() const override {
    return {.workers = options_.threads,
            .grain = 3e6,
            .window_bytes = options_.threads * (std::size_t{2} << 20U),
            .readers = 1 + options_.threads / workers_per_reader};
  }

  [[nodiscard]] bool is_host() const override { return true; }
  [[nodiscard]] std::size_t free_bytes() const override {
    return std::min(available_memory(), room_);
  }

  /// Pages are taken only when first written, so an ample budget costs nothing.
  Storage allocate(std::size_t bytes) override {
    bytes = std::max<std::size_t>(bytes, 1);
    void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot reserve memory for tensors");
    }
    madvise(start, bytes, MADV_HUGEPAGE);  // only a hint, so it may fail
    return {static_cast<std::byte*>(start), [bytes](std::byte* at) { munmap(at, bytes); }};
  }

  Storage allocate_host(std::size_t bytes) override { return allocate(bytes); }

  std::unique_ptr<Queue> make_queue() override {
    return std::make_unique<HostQueue>(options_.three_products,
                                       allocate(HostProducts::scratch_doubles * sizeof(double)));
  }

 private:
  DeviceOptions options_;
  std::size_t room_;  // of address space
};
}  // namespace

std::unique_ptr<Device> make_host_device(DeviceOptions options) {
  auto device = std::make_unique<HostDevice>(options);
  check_kernels(*device);
  return device;
}
}  // namespace quarkloom::kernels
