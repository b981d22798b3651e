#include "exec/executor.hpp"

#include <algorithm>
#include <bit>
#include <thread>

#include "exec/batch_runner.hpp"
#include "exec/command_queue.hpp"
#include "exec/encoder.hpp"
#include "exec/issuer.hpp"
#include "exec/outputs.hpp"
#include "schedule/tiling.hpp"

namespace quarkloom::exec {
namespace {
constexpr std::size_t blocks_per_input = std::size_t{tensor::spins} * tensor::spins;
constexpr std::size_t slab_bytes = std::size_t{32} << 20U;

// The reader finds its work on the command queue, which must therefore reach well into the next
// time pair.
constexpr std::size_t least_slots = 512;

constexpr std::size_t batches_to_estimate = 10'000;

/// Tiles are cut from whole blocks, which need room of their own.
std::size_t uncut_elements(graph::Dag const& dag, graph::Node const& node) {
  return dag.tiles == 1 ? 0 : tensor::count_elements(dag.inputs[node.input]);
}
}  // namespace

Staging::Staging(Program const& program, Loader const& loader) {
  auto const& dag = program.schedule.dag;
  for (auto const& node : dag.nodes) {
    if (!node.is_input()) continue;
    std::size_t const needed =
        loader.staging_size(node.input) + std::bit_width(node.blocks) * uncut_elements(dag, node);
    elements = std::max(elements, (needed + 3) / 4 * 4);
  }
  constexpr std::size_t wanted_bytes = std::size_t{128} << 20U;
  buffers = static_cast<int>(std::clamp<std::size_t>(
      wanted_bytes / (1 + elements * sizeof(Complex)), 2, program.most_buffers));
}

/// The calling thread reads, one thread issues, and the workers do the rest.
class Executor::Run final : public CommandSink {
 public:
  Run(Executor& owner, Loader const& loader, Receiver const& receiver)
      : owner_(&owner),
        dag_(&owner.program_->schedule.dag),
        loader_(&loader),
        receiver_(&receiver),
        workers_(owner.device_->batch_limits().workers),
        staging_(*owner.program_, loader),
        slots_(std::max<std::size_t>(least_slots, 4 * owner.program_->memory.lag)),
        queue_(slots_, workers_, staging_.buffers,
               Throttle(workers_, {static_cast<int>(slots_ / 2), staging_.buffers}, owner.fixed_)),
        outputs_(owner.program_->schedule),
        sizes_(largest_batch(*owner.program_)) {
    reserve_for(*owner.program_, sizes_, queue_.commands());
    host_blocks_.reserve(owner.program_->schedule.units.size());
    if (staging_.bytes() > owner.staging_bytes_) {
      owner.staging_ = owner.device_->allocate_host(staging_.bytes());
      owner.staging_bytes_ = staging_.bytes();
    }
  }

  Outcome run(std::span<schedule::TimePair const> pairs, Heartbeat const& heartbeat) {
    Statistics statistics;
    {
      std::vector<std::jthread> threads;
      guarded([&] {
        threads.emplace_back([&] {
          guarded([&] { statistics = issue(*owner_->program_, pairs, *this); });
          queue_.close();
        });
        for (int worker = 0; worker < workers_; ++worker) {
          threads.emplace_back([this, worker] { guarded([&] { work(worker); }); });
        }
        for (auto task = queue_.next_read({}); task; task = queue_.next_read(task)) {
          if (auto const* command = task->command)
            loader_->read(command->read.input, command->read.times, raw_values(*task));
          if (heartbeat && !heartbeat()) queue_.abandon();
        }
      });
    }
    queue_.rethrow();
    // The issuer was ahead of the work, or was itself cut short.
    if (finished_ < pairs.size() || statistics.reads == 0)
      statistics = simulate(*owner_->program_, pairs, batches_to_estimate)
                       .times(1.0 * finished_ / pairs.size());

    return {statistics, queue_.stalls(), queue_.concurrency()};
  }

  Command& open() override { return queue_.open(); }
  void submit() override { queue_.submit(); }
  std::byte* pool() override { return owner_->pool_.get(); }

  std::byte* host_block(memory::BlockId id, std::size_t bytes) override {
    if (id >= host_blocks_.size()) host_blocks_.resize(id + 1);
    if (host_blocks_[id] != nullptr) return host_blocks_[id];
    auto& slabs = owner_->slabs_;
    for (; slab_ < slabs.size() && slab_used_ + bytes > slabs[slab_].second; ++slab_)
      slab_used_ = 0;
    if (slab_ == slabs.size()) {
      std::size_t const size = std::max(bytes, slab_bytes / bytes * bytes);
      slabs.emplace_back(owner_->device_->allocate_host(size), size);
    }
    host_blocks_[id] = slabs[slab_].first.get() + slab_used_;
    slab_used_ += bytes;
    return host_blocks_[id];
  }

 private:
  template <class Job>
  void guarded(Job job) {
    try {
      job();
    } catch (...) {
      queue_.fail(std::current_exception());
    }
  }

  [[nodiscard]] std::span<Complex> raw_values(CommandQueue::Task const& task) const {
    return {reinterpret_cast<Complex*>(owner_->staging_.get()) + task.buffer * staging_.elements,
            loader_->staging_size(task.command->read.input)};
  }

  void convert(CommandQueue::Task const& task) const {
    auto const& [input, times, targets] = task.command->read;
    auto const raw = raw_values(task);
    std::size_t const uncut = uncut_elements(*dag_, dag_->nodes[targets.front().node]);
    std::array<Complex*, blocks_per_input> blocks{};
    auto const for_each_block = [&](auto visit) {
      for (auto const& [id, data] : task.command->read.targets) {
        auto const& node = dag_->nodes[id];
        Complex* member = data;
        for (unsigned rest = node.blocks; rest != 0; rest &= rest - 1) {
          visit(node, std::countr_zero(rest), member);
          member += schedule::member_stride(node.layout);
        }
      }
    };
    for_each_block([&](auto const&, int block, Complex* data) {
      blocks.at(block) = uncut == 0 ? data : raw.data() + raw.size() + block * uncut;
    });
    loader_->convert(input, times, raw, blocks);
    if (uncut == 0) return;
    for_each_block([&](graph::Node const& node, int block, Complex* data) {
      schedule::cut_tile(*dag_, node, blocks.at(block), data);
    });
  }

  void work(int worker) {
    BatchRunner runner(owner_->program_->schedule, sizes_, *owner_->device_);
    for (auto task = queue_.next_task({}, worker); task; task = queue_.next_task(task, worker)) {
      Command const& command = *task->command;
      switch (command.kind) {
        case Command::Kind::steps:
          runner.run_steps(command.batch, {task->part, command.parts});
          break;
        case Command::Kind::traces:
          runner.run_traces(command.batch, {task->part, command.parts});
          break;
        case Command::Kind::copy:
          runner.queue().copy(command.copies);
          runner.queue().wait();
          break;
        case Command::Kind::read:
          convert(*task);
          break;
        case Command::Kind::finish:
          (*receiver_)(command.finish.pair, outputs_.evaluate(command.finish.traces));
          ++finished_;
          break;
      }
    }
  }

  Executor* owner_;
  graph::Dag const* dag_;
  Loader const* loader_;
  Receiver const* receiver_;
  int workers_;
  Staging staging_;
  std::size_t slots_;
  CommandQueue queue_;
  Outputs outputs_;  // a finish waits for all earlier commands, so no two use it at once
  BatchSizes sizes_;
  std::size_t finished_ = 0;
  std::vector<std::byte*> host_blocks_;
  std::size_t slab_ = 0, slab_used_ = 0;
};

Executor::Executor(Program const& program, kernels::Device& device,
                   std::optional<Concurrency> fixed)
    : program_(&program),
      device_(&device),
      fixed_(fixed),
      pool_(device.allocate(program.memory.capacity)) {}

Outcome Executor::run(Loader const& loader, std::span<schedule::TimePair const> pairs,
                      Receiver const& receiver, Heartbeat const& heartbeat) {
  return Run(*this, loader, receiver).run(pairs, heartbeat);
}
}  // namespace quarkloom::exec
