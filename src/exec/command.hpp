// exec/command.hpp: one piece of work with real addresses, and what it has to wait for.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "kernels/contraction/work.hpp"
#include "memory/manager.hpp"
#include "schedule/passes.hpp"
#include "schedule/schedule.hpp"

namespace quarkloom::exec {
struct Read {
  struct Target {
    graph::NodeId node;
    Complex* data;  // see Program::reads_into_pool
  };

  int input = 0;
  schedule::TimePair times;
  std::vector<Target> targets;
};

/// Nodes or tables of traces, for each of some time pairs.
struct BatchWork {
  static constexpr std::size_t unique = SIZE_MAX;

  std::size_t id = unique;  // equal for the commands of one batch of the schedule
  std::vector<std::uint32_t> members;
  std::size_t lanes = 0;
  /// For each lane and member: a node and then its operands, in the order of
  /// graph::for_each_operand(), or a table's lefts and then its rights.
  std::vector<Complex*> addresses;
  std::vector<Complex*> scalars;  // for each lane of traces, the host block of their scope
};

/// Turns a time pair's traces into its outputs.
struct Finish {
  std::size_t pair = 0;
  int lane = 0;
  std::array<Complex const*, 3> traces{};  // by Schedule::index_of()
};

/// Commands are reused, so that their lists keep their storage. Only the kind's own member counts.
struct Command {
  enum class Kind : std::uint8_t { steps, traces, copy, read, finish };

  Kind kind{};
  int parts = 1;
  double cost = 0;  // see schedule::Batch
  memory::Waits waits;
  BatchWork batch;
  std::vector<kernels::Copy> copies;
  Read read;
  Finish finish;
};

/// Where commands go, in the order of their tickets.
class CommandSink {
 public:
  CommandSink() = default;
  CommandSink(CommandSink const&) = delete;
  CommandSink& operator=(CommandSink const&) = delete;
  virtual ~CommandSink() = default;

  /// May wait for room, and throws if the run is being abandoned.
  virtual Command& open() = 0;
  virtual void submit() = 0;

  [[nodiscard]] virtual std::byte* pool() = 0;
  /// Blocks appear in the order of their numbers or later.
  [[nodiscard]] virtual std::byte* host_block(memory::BlockId id, std::size_t bytes) = 0;
};
}  // namespace quarkloom::exec
