#include "exec/issuer.hpp"

#include <algorithm>
#include <utility>

#include "exec/encoder.hpp"

namespace quarkloom::exec {
namespace {
using memory::Moment;
using memory::never;
using memory::TensorId;
using schedule::Batch;
using schedule::Lane;
using schedule::Schedule;
using schedule::UnitId;
using tensor::Scope;

// The most that recomputing may add to the work of a pass.
constexpr double recompute_allowance = 0.25;

// A hoisted tensor that is no longer needed still stays until its time is done, if there is room.
// The memory of a run then does not depend on how many pairs share that time.
constexpr Moment end_of_scope = never - 1;

struct Issued {
  Statistics statistics;
  std::size_t pairs_done = 0;
};

/// Without a sink it only keeps the books.
class Issuer final : public memory::Client {
 public:
  Issuer(Program const& program, std::span<schedule::TimePair const> pairs, CommandSink* sink)
      : program_(&program),
        schedule_(&program.schedule),
        sink_(sink),
        passes_(schedule::make_passes(pairs, program.sources, program.lanes)),
        ids_(program),
        manager_(ids_.sizes(), program.memory, *this) {
    for (auto const& pass : passes_) {
      starts_.push_back(starts_.back() + schedule_->batches(pass.scope).size() + 1);
    }
    for (UnitId unit = 0; unit < schedule_->units.size(); ++unit) {
      if (is_input(unit) || schedule_->units[unit].is_hoisted()) {
        lasting_.at(Schedule::index_of(schedule_->units[unit].scope)).push_back(unit);
      }
    }
    for (auto& blocks : trace_blocks_)
      blocks.resize(std::max(program.sources, program.lanes), memory::none);
    for (auto* list : {&operands_, &results_, &waits_for_}) list->reserve(schedule_->units.size());
    waits_.each.reserve(schedule_->units.size());
  }

  Issued run(std::size_t most_batches) {
    for (at_ = 0; at_ < passes_.size(); ++at_) {
      run_pass();
      if (pass().ends_sinks && starts_[at_ + 1] >= most_batches) break;
    }
    issued_.statistics.traffic = manager_.traffic();
    issued_.statistics.host_bytes = manager_.host().total_bytes();
    return issued_;
  }

  [[nodiscard]] memory::Ticket next_ticket() const override { return next_ticket_; }

  void transfer(memory::Direction direction, std::span<memory::Transfer const> transfers,
                memory::Waits const& waits) override {
    emit(Command::Kind::copy, waits, [&](Command& command) {
      command.copies.clear();
      for (auto const& [offset, block, bytes] : transfers) {
        std::byte* from = host_address(block);
        std::byte* to = sink_->pool() + offset;
        if (direction == memory::Direction::to_host) std::swap(from, to);
        command.copies.push_back({to, from, bytes});
      }
    });
  }

  /// An intermediate is worth remaking only from operands that will be at hand anyway.
  [[nodiscard]] bool would_remake(TensorId id, Moment next_use) const override {
    UnitId const unit = ids_.unit_of(id);
    if (is_input(unit)) return true;
    auto const& properties = schedule_->units[unit];
    if (!program_->recomputes || properties.scope != pass().scope || next_use >= starts_[at_ + 1] ||
        graph::multiply_adds(schedule_->dag, properties.node) > allowance_) {
      return false;
    }
    bool are_at_hand = true;
    for_each_operand(schedule_->dag.nodes[properties.node], [&](graph::NodeId node) {
      UnitId const operand = schedule_->locations[node].unit;
      auto const& its = schedule_->units[operand];
      bool const lasts =
          is_input(operand) ||
          starts_[at_] + (its.is_hoisted() ? its.last_pair_use : its.last_use) >= next_use;
      int const lane = pass().scope == Scope::source ? 0 : ids_.instance_of(id);
      are_at_hand = are_at_hand && lasts && manager_.has(ids_.of(operand, pass().slot, lane));
    });
    return are_at_hand;
  }

  void dropped(TensorId id) override {
    allowance_ -= graph::multiply_adds(schedule_->dag, schedule_->units[ids_.unit_of(id)].node);
  }

 private:
  [[nodiscard]] schedule::Pass const& pass() const { return passes_[at_]; }
  [[nodiscard]] bool is_input(UnitId unit) const {
    return schedule_->dag.nodes[schedule_->units[unit].node].is_input();
  }
  std::byte* host_address(memory::BlockId block) {
    return sink_->host_block(block, manager_.host()[block].bytes);
  }

  template <class Fill>
  void emit(Command::Kind kind, memory::Waits const& waits, Fill fill) {
    if (sink_ != nullptr) {
      Command& command = sink_->open();
      command.kind = kind;
      command.parts = 1;
      command.cost = 0;
      command.waits = waits;
      fill(command);
      sink_->submit();
    }
    ++next_ticket_;
  }

  TensorId tensor(UnitId unit, Lane const& lane) {
    TensorId const id = ids_.of(unit, pass().slot, lane.index);
    Scope const scope = schedule_->units[unit].scope;
    std::uint64_t const source = scope == Scope::sink ? 0 : 1 + lane.times.source;
    std::uint64_t const sink = scope == Scope::source ? 0 : 1 + lane.times.sink;
    manager_.identify(id, source << 32U | sink);
    return id;
  }

  [[nodiscard]] Moment next_use(schedule::Use use) const {
    if (use.next != schedule::no_batch) return starts_[at_] + use.next;
    auto const& unit = schedule_->units[use.unit];
    if (!unit.is_hoisted()) return never;
    auto const next = unit.scope == Scope::source ? pass().next_of_source : pass().next_of_sinks;
    if (next) return starts_[*next] + unit.first_pair_use;
    return program_->fits ? end_of_scope : never;
  }

  /// An input keeps its host copy for now, in case something has to be remade from it.
  void put_aside(TensorId id, Moment next) {
    manager_.expect(id, next);
    if (next == never && !is_input(ids_.unit_of(id)) && !manager_.is_held(id)) manager_.discard(id);
  }

  /// One read of the file yields all blocks of an input, so it stages all that are still to be
  /// used.
  void read(UnitId wanted, Lane const& lane) {
    int const input = schedule_->dag.nodes[schedule_->units[wanted].node].input;
    waits_.clear();
    ++issued_.statistics.reads;
    if (program_->reads_into_pool) {
      TensorId const id = tensor(wanted, lane);
      manager_.receive(id, now_, waits_);
      emit_read(input, lane, [&](auto add) {
        for (auto const node : schedule_->of_input[input])
          add(node, sink_->pool() + manager_.offset(id));
      });
      manager_.expect(id, now_);
      return;
    }
    staged_.clear();
    for (auto const node : schedule_->of_input[input]) {
      auto const [unit, offset] = schedule_->locations[node];
      TensorId const id = tensor(unit, lane);
      auto const& its = schedule_->units[unit];
      bool const is_needed = manager_.is_held(id) || its.is_hoisted() ||
                             (its.scope == pass().scope && starts_[at_] + its.last_use >= now_);
      if (offset > 0) {
        staged_.emplace_back(node, staged_.back().second);
      } else if (is_needed && !manager_.has(id)) {
        staged_.emplace_back(node, manager_.stage(id, now_, waits_));
      }
    }
    emit_read(input, lane, [&](auto add) {
      for (auto const& [node, block] : staged_) add(node, host_address(block));
    });
  }

  /// list_targets(add) calls add(node, the start of its unit) for each node that the read yields.
  template <class ListTargets>
  void emit_read(int input, Lane const& lane, ListTargets list_targets) {
    emit(Command::Kind::read, waits_, [&](Command& command) {
      command.read.input = input;
      command.read.times = lane.times;
      command.read.targets.clear();
      list_targets([&](graph::NodeId node, std::byte* unit) {
        command.read.targets.push_back(
            {node, reinterpret_cast<Complex*>(unit + schedule_->locations[node].offset)});
      });
    });
  }

  /// Gives a held tensor its value back, if it has lost it or has not been read yet.
  void restore(TensorId id, Lane const& lane) {
    if (manager_.has(id)) return;
    UnitId const unit = ids_.unit_of(id);
    if (is_input(unit)) {
      read(unit, lane);
      return;
    }
    graph::NodeId const node = schedule_->units[unit].node;
    std::size_t const first = waits_for_.size();
    for_each_operand(schedule_->dag.nodes[node], [&](graph::NodeId operand) {
      TensorId const its = tensor(schedule_->locations[operand].unit, lane);
      if (std::find(waits_for_.begin() + std::ptrdiff_t(first), waits_for_.end(), its) !=
          waits_for_.end())
        return;
      waits_for_.push_back(its);
      manager_.hold(its);
    });
    for (std::size_t k = first; k < waits_for_.size(); ++k) restore(waits_for_[k], lane);
    waits_.clear();
    manager_.admit(std::span(waits_for_).subspan(first), {&id, 1}, now_, waits_);
    double const work = graph::multiply_adds(schedule_->dag, node);
    emit_work(Batch::Kind::steps, BatchWork::unique, {&node, 1}, {&lane, 1}, 1, work);
    issued_.statistics.multiply_adds += work;
    ++issued_.statistics.recomputations;
    for (; waits_for_.size() > first; waits_for_.pop_back()) {
      manager_.let_go(waits_for_.back());
      put_aside(waits_for_.back(), manager_.next_use(waits_for_.back()));
    }
    manager_.expect(id, manager_.next_use(id));
  }

  memory::BlockId& trace_block(Scope scope, int lane) {
    return trace_blocks_.at(Schedule::index_of(scope))[scope == Scope::source ? pass().slot : lane];
  }

  void emit_work(Batch::Kind kind, std::size_t id, std::span<std::uint32_t const> members,
                 std::span<Lane const> lanes, int parts, double cost) {
    bool const traces = kind == Batch::Kind::traces;
    emit(traces ? Command::Kind::traces : Command::Kind::steps, waits_, [&](Command& command) {
      command.parts = parts;
      command.cost = cost * lanes.size();
      command.batch.id = id;
      command.batch.members.assign(members.begin(), members.end());
      command.batch.lanes = lanes.size();
      command.batch.addresses.clear();
      command.batch.scalars.clear();
      for (auto const& lane : lanes) {
        Encoder const encoder(*schedule_, ids_, manager_, sink_->pool(), pass().slot, lane.index);
        if (traces) {
          auto const block = trace_block(pass().scope, lane.index);
          command.waits.all_until =
              std::max(command.waits.all_until, manager_.host()[block].last_use);
          encoder.add_traces(command.batch, reinterpret_cast<Complex*>(host_address(block)));
        } else {
          encoder.add_steps(command.batch);
        }
      }
    });
  }

  /// Calls visit(tensor, use, lane). All lanes share one tensor of the source's scope.
  template <class Visit>
  void for_each_tensor(std::span<schedule::Use const> uses, Visit visit) {
    for (auto const& use : uses) {
      for (auto const& lane : pass().lanes) {
        visit(tensor(use.unit, lane), use, lane);
        if (schedule_->units[use.unit].scope == Scope::source) break;
      }
    }
  }

  void run_batch(Batch const& batch) {
    operands_.clear();
    results_.clear();
    for_each_tensor(batch.operands, [&](TensorId id, auto, auto const&) {
      operands_.push_back(id);
      manager_.hold(id);
    });
    for_each_tensor(batch.operands,
                    [&](TensorId id, auto, Lane const& lane) { restore(id, lane); });
    for_each_tensor(batch.results, [&](TensorId id, auto, auto const&) { results_.push_back(id); });
    waits_.clear();
    manager_.admit(operands_, results_, now_, waits_);
    if (program_->barriers) {
      if (batch.starts_wave) wave_start_ = next_ticket_;
      waits_.all_until = std::max(waits_.all_until, wave_start_ - 1);
    }
    // A fetch has no work, but its ticket stands for the use of its blocks.
    if (batch.kind == Batch::Kind::fetch) {
      emit(Command::Kind::copy, waits_, [](Command& command) { command.copies.clear(); });
    } else {
      std::size_t const id =
          (now_ - starts_[at_]) * schedule::scopes.size() + Schedule::index_of(pass().scope);
      emit_work(batch.kind, batch.parts == 1 ? id : BatchWork::unique, batch.members, pass().lanes,
                batch.parts, batch.cost);
    }
    issued_.statistics.multiply_adds += batch.multiply_adds * pass().lanes.size();
    for (TensorId const id : operands_) manager_.let_go(id);
    for (auto const* uses : {&batch.operands, &batch.results}) {
      for_each_tensor(*uses,
                      [&](TensorId id, auto use, auto const&) { put_aside(id, next_use(use)); });
    }
    manager_.replenish(now_);
  }

  void finish(Lane const& lane) {
    emit(Command::Kind::finish, waits_, [&](Command& command) {
      command.finish.pair = lane.pair;
      command.finish.lane = lane.index;
      for (Scope const scope : schedule::scopes) {
        command.finish.traces.at(Schedule::index_of(scope)) =
            reinterpret_cast<Complex const*>(host_address(trace_block(scope, lane.index)));
      }
    });
    ++issued_.pairs_done;
  }

  void end_scope(Scope scope) {
    int const instances = scope == Scope::source ? program_->sources : program_->lanes;
    for (int instance = 0; instance < instances; ++instance) {
      for (UnitId const unit : lasting_.at(Schedule::index_of(scope))) {
        manager_.discard(ids_.of(unit, instance, instance));
      }
      auto& block = trace_blocks_.at(Schedule::index_of(scope))[instance];
      if (block == memory::none) continue;
      manager_.host()[block].last_use = next_ticket_ - 1;
      manager_.host().release(std::exchange(block, memory::none));
    }
  }

  void run_pass() {
    auto const& batches = schedule_->batches(pass().scope);
    std::size_t const traces = schedule_->scalar_counts.at(Schedule::index_of(pass().scope));
    allowance_ = 0;
    for (auto const& lane : pass().lanes) {
      trace_block(pass().scope, lane.index) =
          manager_.host().take((traces / 4 + 1) * 4 * sizeof(Complex), manager_.settled());
      for (auto const& batch : batches) allowance_ += recompute_allowance * batch.multiply_adds;
    }
    now_ = starts_[at_];
    for (auto const& batch : batches) {
      run_batch(batch);
      ++now_;
    }
    if (pass().scope != Scope::pair) return;
    waits_.clear();
    waits_.all_until = next_ticket_ - 1;
    for (auto const& lane : pass().lanes) finish(lane);
    end_scope(Scope::pair);
    if (pass().ends_sinks) end_scope(Scope::sink);
    if (pass().ends_sources) end_scope(Scope::source);
  }

  Program const* program_;
  Schedule const* schedule_;
  CommandSink* sink_;
  std::vector<schedule::Pass> passes_;
  std::vector<Moment> starts_{0};  // of each pass
  TensorIds ids_;
  memory::Manager manager_;
  std::array<std::vector<UnitId>, 3> lasting_;  // units that outlive their last use, by scope
  std::array<std::vector<memory::BlockId>, 3> trace_blocks_;

  std::size_t at_ = 0;  // the current pass
  Moment now_ = 0;
  memory::Ticket next_ticket_ = 1, wave_start_ = 1;
  double allowance_ = 0;
  Issued issued_;

  std::vector<TensorId> operands_, results_;
  std::vector<TensorId> waits_for_;  // a stack: the operands of what is being remade
  std::vector<std::pair<graph::NodeId, memory::BlockId>> staged_;
  memory::Waits waits_;
};
}  // namespace

std::size_t count_batch_ids(Program const& program) {
  std::size_t most = 0;
  for (auto const& phase : program.schedule.phases) most = std::max(most, phase.size());
  return most * schedule::scopes.size();
}

Statistics issue(Program const& program, std::span<schedule::TimePair const> pairs,
                 CommandSink& sink) {
  return Issuer(program, pairs, &sink).run(schedule::unlimited).statistics;
}

Statistics simulate(Program const& program, std::span<schedule::TimePair const> pairs,
                    std::size_t most_batches) {
  auto const [statistics, done] = Issuer(program, pairs, nullptr).run(most_batches);
  return statistics.times(done == 0 ? 1 : 1.0 * pairs.size() / done);
}
}  // namespace quarkloom::exec
