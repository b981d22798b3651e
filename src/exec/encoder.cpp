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

void Encoder::add_steps(std::span<std::uint32_t const> nodes, kernels::Steps& steps) const {
  auto const& dag = schedule_->dag;
  steps.extent = dag.extent;
  steps.layout = dag.nodes[nodes.front()].layout;
  steps.shape = dag.nodes[nodes.front()].shape;
  for (auto const id : nodes) {
    auto const& node = dag.nodes[id];
    steps.steps.push_back({address(id), std::uint32_t(steps.addends.size()),
                           std::uint32_t(node.addends.size()), std::uint32_t(steps.products.size()),
                           std::uint32_t(node.products.size())});
    for (auto const& [coefficient, operand, reordering] : node.addends) {
      steps.addends.push_back({coefficient, address(operand), reordering});
    }
    for (auto const& [coefficient, left, right, left_access, right_access] : node.products) {
      steps.products.push_back(
          {coefficient, address(left), address(right), left_access, right_access});
    }
  }
}

void Encoder::add_traces(std::span<std::uint32_t const> members, Complex* results,
                         kernels::Traces& traces) const {
  using kernels::Conjugate;
  auto const& dag = schedule_->dag;
  traces.elements = dag.elements(dag.traces[members.front() / 2].left);
  for (auto const member : members) {
    auto const [left, right, conjugate_right] = dag.traces[member / 2];
    bool const shares_right = member % 2 == 1;
    Complex const* const shared = address(shares_right ? right : left);
    auto& groups = traces.groups;
    if (groups.empty() || groups.back().shared != shared ||
        groups.back().count == kernels::trace_group_size) {
      groups.push_back({shared});
    }
    Conjugate const which = shares_right ? Conjugate::shared : Conjugate::other;
    groups.back().terms[groups.back().count++] = {address(shares_right ? left : right),
                                                  results + schedule_->scalar_slots[member / 2],
                                                  conjugate_right ? which : Conjugate::neither};
  }
}

void reserve_for(Program const& program, std::span<Command> commands) {
  std::size_t steps = 1;
  std::size_t traces = 0;
  std::size_t tensors = 0;
  std::size_t terms = 0;
  std::size_t targets = 0;
  for (auto const& phase : program.schedule.phases) {
    for (auto const& batch : phase) {
      auto& members = batch.kind == schedule::Batch::Kind::traces ? traces : steps;
      members = std::max(members, batch.members.size() * program.lanes);
      tensors = std::max(tensors, (batch.operands.size() + batch.results.size()) * program.lanes);
    }
  }
  for (auto const& node : program.schedule.dag.nodes) {
    terms = std::max({terms, node.addends.size(), node.products.size()});
  }
  for (auto const& nodes : program.schedule.of_input) targets = std::max(targets, nodes.size());
  for (auto& command : commands) {
    command.waits.each.reserve(tensors);
    command.copies.reserve(tensors);
    command.steps.steps.reserve(steps);
    command.steps.addends.reserve(steps * terms);
    command.steps.products.reserve(steps * terms);
    command.traces.groups.reserve(traces);
    command.read.targets.reserve(targets);
  }
}
}  // namespace quarkloom::exec
