// kernels/contraction/device.hpp: all that the executor knows of the machine that does the
// arithmetic.
#pragma once
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/contraction/site_work.hpp"
#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
/// Belongs to one thread. Its calls take effect in order, but perhaps only by the next wait(), and
/// their arguments must live until then. Different queues run side by side.
class Queue {
 public:
  Queue() = default;
  Queue(Queue const&) = delete;
  Queue& operator=(Queue const&) = delete;
  virtual ~Queue() = default;

  /// Later batches of up to that many products will allocate nothing.
  virtual void reserve(std::size_t /*products*/) {}

  virtual void run(Steps const& steps, Share share) = 0;
  virtual void run(Traces const& traces) = 0;
  virtual void run(SiteSums const& work) = 0;
  virtual void copy(std::span<Copy const> copies) = 0;
  virtual void wait() = 0;
};

using Storage = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// The sizes of work that suit a device.
struct BatchLimits {
  int workers = 1;
  double grain = 0;                                 // multiply-adds in a batch
  std::size_t window_bytes = 0;                     // results that are sorted into waves together
  double window_share = 0.125;                      // the same, as a share of the least peak
  int lanes = 1;                                    // time pairs in a batch
  bool splits_steps = true;                         // whether several workers can speed up one step
  std::size_t block_bytes = std::size_t{4} << 20U;  // into which tables of large tensors are cut
};

class Device {
 public:
  Device() = default;
  Device(Device const&) = delete;
  Device& operator=(Device const&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// Equal for the processes of a node that share this device.
  [[nodiscard]] virtual std::string address() const { return {}; }
  [[nodiscard]] virtual BatchLimits batch_limits() const = 0;

  /// Whether its memory is the host's, so that the two budgets come out of one supply.
  [[nodiscard]] virtual bool is_host() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;

  [[nodiscard]] virtual Storage allocate(std::size_t bytes) = 0;
  /// Host memory that copies and kernels can reach at full speed.
  [[nodiscard]] virtual Storage allocate_host(std::size_t bytes) = 0;

  /// To be called by the thread that will use it.
  [[nodiscard]] virtual std::unique_ptr<Queue> make_queue() = 0;
};

struct DeviceOptions {
  int threads = 1;
  bool three_products = true;  // on a CPU, makes a complex product from three real ones, not four
  int turn = 0;                // picks among the visible GPUs
};

/// The processor, with ordinary memory as its "device". Throws if the BLAS gives a wrong product.
[[nodiscard]] std::unique_ptr<Device> make_host_device(DeviceOptions options);

/// "CPU" or "CUDA": what this build runs on.
[[nodiscard]] std::string_view back_end();

/// The device of that back end. Throws std::runtime_error if there is no usable one.
[[nodiscard]] std::unique_ptr<Device> make_device(DeviceOptions options);

/// Compares a few products with plain loops. Throws std::runtime_error if they differ.
void check_products(Device& device);
}  // namespace quarkloom::kernels
