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
class Loader {
 public:
  Loader() = default;
  Loader(Loader const&) = delete;
  Loader& operator=(Loader const&) = delete;
  virtual ~Loader() = default;

  [[nodiscard]] virtual std::size_t staging_size(int input) const = 0;

  /// Called only by the thread that calls Executor::run().
  virtual void read(int input, schedule::TimePair times, std::span<Complex> staging) const = 0;

  /// Called by any worker. Writes each block that is not null.
  virtual void convert(int input, schedule::TimePair times, std::span<Complex> staging,
                       std::span<Complex* const> blocks) const = 0;
};

/// Takes the DAG's outputs for the pair with this index. Calls come one at a time, from any thread.
using Receiver = std::function<void(std::size_t, std::span<Complex const>)>;

/// Called every few milliseconds by the thread that calls Executor::run(). Returns whether to go
/// on.
using Heartbeat = std::function<bool()>;

struct Outcome {
  Statistics statistics;  // for a run that was stopped, of as many pairs as it finished
  Stalls stalls;
  Concurrency concurrency;  // at the end
};

/// The host memory for inputs that have been read but not converted.
struct Staging {
  int buffers = 0;
  std::size_t elements = 0;  // of each

  Staging(Program const& program, Loader const& loader);
  [[nodiscard]] std::size_t bytes() const { return buffers * elements * sizeof(Complex); }
};

/// Keeps its memory from one run to the next.
class Executor {
 public:
  Executor(Program const& program, kernels::Device& device, std::optional<Concurrency> fixed = {});

  /// The pairs must be distinct. Whatever the loader, the receiver or the device throws ends the
  /// run, and is thrown from here once all threads have stopped.
  Outcome run(Loader const& loader, std::span<schedule::TimePair const> pairs,
              Receiver const& receiver, Heartbeat const& heartbeat = {});

 private:
  class Run;

  Program const* program_;
  kernels::Device* device_;
  std::optional<Concurrency> fixed_;
  kernels::Storage pool_, staging_;
  std::size_t staging_bytes_ = 0;
  std::vector<std::pair<kernels::Storage, std::size_t>> slabs_;  // of host blocks, with their sizes
};
}  // namespace quarkloom::exec
