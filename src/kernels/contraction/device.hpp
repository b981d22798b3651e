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
#include "tensor/conversion.hpp"

namespace quarkloom::kernels {
/// A batch in a device's own form, which serves wherever the batch's tables lie.
class Recording {
 public:
  Recording() = default;
  Recording(Recording const&) = delete;
  Recording& operator=(Recording const&) = delete;
  virtual ~Recording() = default;
};

/// The most that one call asks of a queue.
struct Room {
  std::size_t products = 0, traces = 0, tables = 0;  // over all lanes
  std::size_t lanes = 1;
  std::size_t raw_values = 0;  // of a conversion
};

/// Belongs to one thread at a time. Its calls take effect in order, but perhaps only by the next
/// wait(), and their arguments must live until then. Different queues run side by side.
class Queue : public tensor::Converter {
 public:
  /// To be called first by any thread but the one that made it.
  virtual void enter() {}

  /// Later calls within these sizes will allocate nothing.
  virtual void reserve(Room const& /*room*/) {}

  virtual void run(Steps const& steps, Share share) = 0;
  virtual void run(Traces const& traces) = 0;
  virtual void run(SiteSums const& work) = 0;
  virtual void copy(std::span<Copy const> copies) = 0;
  virtual void wait() = 0;

  /// For replay() on any queue of this device. Each tensor must lie in one of the `tables`. Null if
  /// the device has no use or no room for recordings.
  [[nodiscard]] virtual std::unique_ptr<Recording> record(Steps const& steps,
                                                          std::span<Complex* const> tables);
  [[nodiscard]] virtual std::unique_ptr<Recording> record(Traces const& traces,
                                                          std::span<Complex* const> tables);

  /// Runs the batch for each lane. `tables` has theirs in turn, and so will `results` have their
  /// traces.
  virtual void replay(Recording const& recording, std::span<Complex* const> tables,
                      Complex* results);

  /// Only if BatchLimits::converts_inputs.
  tensor::Survey convert(tensor::Conversion const& conversion) override;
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
  int readers = 1;                                  // threads that wait for files
  bool converts_inputs = false;                     // whether raw values can be sent to it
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

/// Compares a few products, sums, traces and conversions with plain loops. Throws
/// std::runtime_error if they differ.
void check_kernels(Device& device);
}  // namespace quarkloom::kernels
