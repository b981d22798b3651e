#include "exec/encoder.hpp"

#include <algorithm>

namespace quarkloom::exec {
TensorIds::TensorIds(Program const& program) : units_(&program.schedule.units) {
  for (schedule::UnitId unit = 0; unit < units_->size(); ++unit) {
    first_.push_back(unit_.size());
    bool const of_source = (*units_)[unit].scope == tensor::Scope::source;
    unit_.insert(unit_.end(), of_source ? program.sources : program.lanes, unit);
  }
}

std::vector<std::size_t> TensorIds::sizes() const {
  std::vector<std::size_t> sizes;
  sizes.reserve(unit_.size());
  for (auto const unit : unit_) sizes.push_back((*units_)[unit].bytes);
  return sizes;
}

Complex* Encoder::address(graph::NodeId node) const {
  auto const [unit, offset] = schedule_->locations[node];
  return reinterpret_cast<Complex*>(pool_ + manager_->offset(ids_->of(unit, slot_, lane_)) +
                                    offset);
}

void Encoder::add_steps(BatchWork& work) const {
  auto const add = [&](graph::NodeId node) { work.addresses.push_back(address(node)); };
  for (auto const id : work.members) {
    add(id);
    for_each_operand(schedule_->dag.nodes[id], add);
  }
}

void Encoder::add_traces(BatchWork& work, Complex* results) const {
  auto const add = [&](graph::NodeId node) { work.addresses.push_back(address(node)); };
  work.scalars.push_back(results);
  for (auto const id : work.members) {
    std::ranges::for_each(schedule_->traces.all[id].nodes.lefts, add);
    std::ranges::for_each(schedule_->traces.all[id].nodes.rights, add);
  }
}

void reserve_for(Program const& program, BatchSizes const& sizes, std::span<Command> commands) {
  std::size_t targets = 0;
  for (auto const& nodes : program.schedule.of_input) targets = std::max(targets, nodes.size());
  for (auto& command : commands) {
    command.waits.each.reserve(sizes.addresses);
    command.copies.reserve(sizes.addresses);
    command.batch.members.reserve(sizes.members);
    command.batch.addresses.reserve(sizes.addresses);
    command.batch.scalars.reserve(program.lanes);
    command.read.targets.reserve(targets);
  }
}
}  // namespace quarkloom::exec
