// exec/batch_runner.hpp: a worker's way from a batch of tables to the kernels' single tensors.
//
// The issuer gives only the address of each table. Spelling out the members is the larger job, and
// falls to the workers, of which there are many.
#pragma once
#include <cstddef>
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

/// Belongs to one thread, and allocates nothing after it is made.
class BatchRunner {
 public:
  BatchRunner(schedule::Schedule const& schedule, BatchSizes const& sizes, kernels::Device& device);

  [[nodiscard]] kernels::Queue& queue() { return *queue_; }

  /// Both return when the work is done.
  void run_steps(BatchWork const& work, kernels::Share share);
  void run_traces(BatchWork const& work, kernels::Share share);

 private:
  /// Returns the addresses after the node's own.
  Complex* const* add_node(graph::Node const& node, Complex* const* addresses);
  Complex* add_table(schedule::TraceTable const& table, Complex* const* addresses, Complex* pairs);
  void apply_weights(schedule::TraceTable const& table, Complex const* pairs, Complex* scalars);
  [[nodiscard]] std::size_t stride_of(graph::NodeId node) const;

  schedule::Schedule const* schedule_;
  graph::Dag const* dag_;
  std::unique_ptr<kernels::Queue> queue_;
  kernels::Storage pairs_;  // the results of the tables of traces
  kernels::Steps steps_;
  kernels::Traces traces_;
  std::vector<Complex> sums_;
};
}  // namespace quarkloom::exec
