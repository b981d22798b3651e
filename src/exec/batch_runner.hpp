// exec/batch_runner.hpp: a worker's way from a batch of tables to the kernels' single tensors.
//
// The issuer gives only the address of each table. Spelling out the members is the larger job, and
// falls to the workers, of which there are many. For a GPU they do it once, and replay the
// recording for all later time pairs.
#pragma once
#include <cstddef>
#include <mutex>
#include <vector>

#include "exec/command.hpp"
#include "exec/program.hpp"
#include "kernels/contraction/device.hpp"

namespace quarkloom::exec {
/// The room that a batch takes in a worker.
struct BatchSizes {
  std::size_t members = 1, addresses = 0;            // of a command
  std::size_t steps = 0, addends = 0, products = 0;  // of single tensors
  std::size_t tables = 0, operands = 0, pairs = 1;   // of their traces
  std::size_t sums = 0;                              // within one trace's weights
};

[[nodiscard]] BatchSizes largest_batch(Program const& program);

/// Of one batch of the schedule, for all workers.
struct Recorded {
  std::mutex mutex;
  bool was_tried = false;
  std::unique_ptr<kernels::Recording> recording;
};

/// Belongs to one thread at a time. Allocates nothing after it is made, except for a recording.
class BatchRunner {
 public:
  /// `recorded` has an entry for each BatchWork::id. `raw_values` is for conversions on the device.
  BatchRunner(Program const& program, BatchSizes const& sizes, std::size_t raw_values,
              std::span<Recorded> recorded, kernels::Device& device);

  [[nodiscard]] kernels::Queue& queue() { return *queue_; }

  /// Both return when the work is done.
  void run_steps(BatchWork const& work, kernels::Share share);
  void run_traces(BatchWork const& work, kernels::Share share);

 private:
  /// Null unless the device has one. spell_out() returns the kernels' batch for the first lane.
  template <class SpellOut>
  kernels::Recording const* recording_of(BatchWork const& work, SpellOut spell_out);

  kernels::Steps const& spell_out_steps(BatchWork const& work, std::size_t lanes);
  /// Tables count on from one lane to the next.
  kernels::Traces const& spell_out_traces(BatchWork const& work, std::size_t first,
                                          std::size_t end);

  /// Returns the addresses after the node's own.
  Complex* const* add_node(graph::Node const& node, Complex* const* addresses);
  Complex* add_table(schedule::TraceTable const& table, Complex* const* addresses, Complex* pairs);
  void apply_weights(schedule::TraceTable const& table, Complex const* pairs, Complex* scalars);
  [[nodiscard]] std::size_t stride_of(graph::NodeId node) const;
  [[nodiscard]] schedule::TraceTable const& table_of(BatchWork const& work, std::size_t k) const;
  [[nodiscard]] Complex* pairs() const { return reinterpret_cast<Complex*>(pairs_.get()); }

  schedule::Schedule const* schedule_;
  graph::Dag const* dag_;
  std::span<Recorded> recorded_;
  std::unique_ptr<kernels::Queue> queue_;
  kernels::Storage pairs_;  // the results of the tables of traces
  kernels::Steps steps_;
  kernels::Traces traces_;
  std::vector<Complex> sums_;
};
}  // namespace quarkloom::exec
