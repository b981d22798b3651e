// exec/encoder.hpp: finds the addresses that a batch's tables have just now.
#pragma once
#include <array>
#include <span>
#include <vector>

#include "exec/batch_runner.hpp"
#include "exec/command.hpp"
#include "exec/program.hpp"

namespace quarkloom::exec {
/// A unit has one tensor for each source time or lane that is held.
class TensorIds {
 public:
  explicit TensorIds(Program const& program);

  [[nodiscard]] memory::TensorId of(schedule::UnitId unit, int slot, int lane) const {
    return first_[unit] + ((*units_)[unit].scope == tensor::Scope::source ? slot : lane);
  }
  [[nodiscard]] schedule::UnitId unit_of(memory::TensorId id) const { return unit_[id]; }
  [[nodiscard]] int instance_of(memory::TensorId id) const { return int(id - first_[unit_[id]]); }
  [[nodiscard]] std::vector<std::size_t> sizes() const;

 private:
  std::vector<schedule::Unit> const* units_;
  std::vector<memory::TensorId> first_;
  std::vector<schedule::UnitId> unit_;
};

/// Appends the work of one lane to a command.
class Encoder {
 public:
  Encoder(schedule::Schedule const& schedule, TensorIds const& ids, memory::Manager const& manager,
          std::byte* pool, int slot, int lane)
      : schedule_(&schedule),
        ids_(&ids),
        manager_(&manager),
        pool_(pool),
        slot_(slot),
        lane_(lane) {}

  void add_steps(BatchWork& work) const;
  void add_traces(BatchWork& work, Complex* results) const;

 private:
  [[nodiscard]] Complex* address(graph::NodeId node) const;

  schedule::Schedule const* schedule_;
  TensorIds const* ids_;
  memory::Manager const* manager_;
  std::byte* pool_;
  int slot_, lane_;
};

/// Gives a command the storage that the program's largest batch needs.
void reserve_for(Program const& program, BatchSizes const& sizes, std::span<Command> commands);
}  // namespace quarkloom::exec
