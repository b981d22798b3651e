// exec/executor.hpp: carries out a program on a device.
#pragma once
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "exec/program.hpp"
#include "exec/throttle.hpp"
#include "kernels/contraction/device.hpp"
#include "schedule/passes.hpp"

namespace quarkloom::exec {
/// The inputs of a DAG. Times that an input does not depend on are to be ignored.
/// All that planning must know of the inputs.
class InputSizes {
 public:
  InputSizes() = default;
  InputSizes(InputSizes const&) = delete;
  InputSizes& operator=(InputSizes const&) = delete;
  virtual ~InputSizes() = default;

  [[nodiscard]] virtual std::size_t staging_size(int input) const = 0;
};

class Loader : public InputSizes {
 public:
  /// Called by any of the program's readers, in the order of the commands if there is only one.
  virtual void read(int input, schedule::TimePair times, std::span<Complex> staging) const = 0;

  /// Called by any worker. Writes each block that is not null. If there is a `device`, the blocks
  /// are in its memory.
  virtual void convert(int input, schedule::TimePair times, std::span<Complex> staging,
                       std::span<Complex* const> blocks, tensor::Converter* device) const = 0;
};

/// Takes the DAG's outputs for the pair with this index. Calls come one at a time, from any thread.
using Receiver = std::function<void(std::size_t, std::span<Complex const>)>;

/// Called every few milliseconds by the thread that calls Executor::run(). Returns whether to go
/// on.
using Heartbeat = std::function<bool()>;

/// Processor time on the host, summed over its threads.
struct HostSeconds {
  double reading = 0, converting = 0, issuing = 0;
  double working = 0;  // on batches and copies; with a GPU, describing them and weighting traces
  double projecting = 0;

  HostSeconds& operator+=(HostSeconds const& other);
};

struct Outcome {
  Statistics statistics;  // for a run that was stopped, of as many pairs as it finished
  Stalls stalls;
  Concurrency concurrency;  // at the end
  HostSeconds host;
  double seconds = 0;  // by the clock

  /// Adds a later run.
  Outcome& operator+=(Outcome const& other);
};

/// The host memory for inputs that have been read but not converted.
struct Staging {
  int buffers = 0;
  std::size_t elements = 0;  // of each

  Staging(Program const& program, InputSizes const& loader);
  [[nodiscard]] std::size_t bytes() const { return buffers * elements * sizeof(Complex); }
};

/// Keeps its memory, queues and recordings from one run to the next.
class Executor {
 public:
  Executor(Program const& program, kernels::Device& device, std::optional<Concurrency> fixed = {});
  Executor(Executor const&) = delete;
  Executor& operator=(Executor const&) = delete;
  ~Executor();

  /// The pairs must be distinct. Whatever the loader, the receiver or the device throws ends the
  /// run, and is thrown from here once all threads have stopped.
  Outcome run(Loader const& loader, std::span<schedule::TimePair const> pairs,
              Receiver const& receiver, Heartbeat const& heartbeat = {});

 private:
  struct Lasting;
  class Run;

  std::unique_ptr<Lasting> lasting_;
};
}  // namespace quarkloom::exec
