#include "exec/executor.hpp"

#include <algorithm>
#include <bit>
#include <thread>

#include "core/duration.hpp"
#include "exec/batch_runner.hpp"
#include "exec/command_queue.hpp"
#include "exec/encoder.hpp"
#include "exec/issuer.hpp"
#include "exec/outputs.hpp"
#include "schedule/tiling.hpp"

namespace quarkloom::exec {
namespace {
constexpr std::size_t blocks_per_input = std::size_t{tensor::spins} * tensor::spins;
constexpr std::size_t staging_bytes_per_reader = std::size_t{64} << 20U;
constexpr std::size_t slab_bytes = std::size_t{32} << 20U;

// Readers find their work on the command queue, which must therefore reach well into the next
// time pair.
constexpr std::size_t least_slots = 512;

constexpr std::size_t batches_to_estimate = 10'000;

/// Tiles are cut from whole blocks, which need room of their own.
std::size_t uncut_elements(graph::Dag const& dag, graph::Node const& node) {
  return dag.tiles == 1 ? 0 : tensor::count_elements(dag.inputs[node.input]);
}
}  // namespace

HostSeconds& HostSeconds::operator+=(HostSeconds const& other) {
  reading += other.reading;
  converting += other.converting;
  issuing += other.issuing;
  working += other.working;
  projecting += other.projecting;
  return *this;
}

Outcome& Outcome::operator+=(Outcome const& other) {
  statistics += other.statistics;
  stalls += other.stalls;
  concurrency = other.concurrency;
  host += other.host;
  seconds += other.seconds;
  return *this;
}

Staging::Staging(Program const& program, InputSizes const& loader) {
  auto const& dag = program.schedule.dag;
  for (auto const& node : dag.nodes) {
    if (!node.is_input()) continue;
    std::size_t const needed =
        loader.staging_size(node.input) + std::bit_width(node.blocks) * uncut_elements(dag, node);
    elements = std::max(elements, (needed + 3) / 4 * 4);
  }
  std::size_t const wanted_bytes = (1 + program.readers) * staging_bytes_per_reader;
  buffers = static_cast<int>(std::clamp<std::size_t>(
      wanted_bytes / (1 + elements * sizeof(Complex)), 2, program.most_buffers));
}

struct Executor::Lasting {
  Program const* program;
  kernels::Device* device;
  std::optional<Concurrency> fixed;
  BatchSizes sizes = largest_batch(*program);
  kernels::Storage pool = device->allocate(program->memory.capacity);
  std::vector<Recorded> recorded{count_batch_ids(*program)};
  std::vector<std::optional<BatchRunner>> runners{std::size_t(device->batch_limits().workers)};
  /// For each lane. A pass's finishes wait for all earlier commands, so no two use one at once.
  std::vector<Outputs> outputs{std::size_t(program->lanes), Outputs(program->schedule)};
  std::optional<Throttle> throttle{};  // as the last run left it
  kernels::Storage staging{};
  std::size_t staging_bytes = 0;
  std::vector<std::pair<kernels::Storage, std::size_t>>
      slabs{};  // of host blocks, with their sizes
};

/// One thread issues, the calling thread is the first of the readers, and the workers do the rest.
class Executor::Run final : public CommandSink {
 public:
  Run(Lasting& lasting, Loader const& loader, Receiver const& receiver)
      : lasting_(&lasting),
        program_(lasting.program),
        dag_(&program_->schedule.dag),
        loader_(&loader),
        receiver_(&receiver),
        workers_(int(lasting.runners.size())),
        converts_on_device_(program_->reads_into_pool && !lasting.device->is_host()),
        staging_(*program_, loader),
        slots_(std::max<std::size_t>(least_slots, 4 * program_->memory.lag)),
        queue_(slots_, workers_, staging_.buffers,
               lasting.throttle.value_or(Throttle(
                   workers_, {static_cast<int>(slots_ / 2), staging_.buffers}, lasting.fixed))) {
    reserve_for(*program_, lasting.sizes, queue_.commands());
    host_blocks_.reserve(program_->schedule.units.size());
    if (staging_.bytes() > lasting.staging_bytes) {
      lasting.staging = lasting.device->allocate_host(staging_.bytes());
      lasting.staging_bytes = staging_.bytes();
    }
  }

  Outcome run(std::span<schedule::TimePair const> pairs, Heartbeat const& heartbeat) {
    auto const start = std::chrono::steady_clock::now();
    Statistics statistics;
    {
      std::vector<std::jthread> threads;
      guarded([&] {
        threads.emplace_back([&] {
          guarded([&] {
            timed(&HostSeconds::issuing, [&] { statistics = issue(*program_, pairs, *this); });
          });
          queue_.close();
        });
        for (int worker = 0; worker < workers_; ++worker) {
          threads.emplace_back([this, worker] { guarded([&] { work(worker); }); });
        }
        for (int reader = 1; reader < std::min(program_->readers, staging_.buffers); ++reader)
          threads.emplace_back([this] { guarded([&] { read({}); }); });
        read(heartbeat);
      });
    }
    queue_.rethrow();
    lasting_->throttle = queue_.throttle();
    // The issuer was ahead of the work, or was itself cut short.
    if (finished_ < pairs.size() || statistics.reads == 0)
      statistics =
          simulate(*program_, pairs, batches_to_estimate).times(1.0 * finished_ / pairs.size());

    return {statistics, queue_.stalls(), queue_.throttle().setting(), seconds_,
            Seconds(std::chrono::steady_clock::now() - start).count()};
  }

  Command& open() override { return queue_.open(); }
  void submit() override { queue_.submit(); }
  std::byte* pool() override { return lasting_->pool.get(); }

  std::byte* host_block(memory::BlockId id, std::size_t bytes) override {
    if (id >= host_blocks_.size()) host_blocks_.resize(id + 1);
    if (host_blocks_[id] != nullptr) return host_blocks_[id];
    auto& slabs = lasting_->slabs;
    for (; slab_ < slabs.size() && slab_used_ + bytes > slabs[slab_].second; ++slab_)
      slab_used_ = 0;
    if (slab_ == slabs.size()) {
      std::size_t const size = std::max(bytes, slab_bytes / bytes * bytes);
      slabs.emplace_back(lasting_->device->allocate_host(size), size);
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

  template <class Job>
  void timed(double HostSeconds::* role, Job job) {
    double const start = thread_seconds();
    job();
    double const taken = thread_seconds() - start;
    std::scoped_lock const lock(timing_);
    seconds_.*role += taken;
  }

  [[nodiscard]] std::span<Complex> raw_values(CommandQueue::Task const& task) const {
    return {reinterpret_cast<Complex*>(lasting_->staging.get()) + task.buffer * staging_.elements,
            loader_->staging_size(task.command->read.input)};
  }

  void read(Heartbeat const& heartbeat) {
    for (auto task = queue_.next_read({}); task; task = queue_.next_read(task)) {
      if (auto const* command = task->command) {
        timed(&HostSeconds::reading,
              [&] { loader_->read(command->read.input, command->read.times, raw_values(*task)); });
      }
      if (heartbeat && !heartbeat()) queue_.abandon();
    }
  }

  void convert(CommandQueue::Task const& task, kernels::Queue& queue) const {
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
    loader_->convert(input, times, raw, blocks, converts_on_device_ ? &queue : nullptr);
    if (uncut == 0) return;
    for_each_block([&](graph::Node const& node, int block, Complex* data) {
      schedule::cut_tile(*dag_, node, blocks.at(block), data);
    });
  }

  void finish(Finish const& finish) {
    auto const values = lasting_->outputs[finish.lane].evaluate(finish.traces);
    std::scoped_lock const lock(receiving_);
    (*receiver_)(finish.pair, values);
    ++finished_;
  }

  void work(int worker) {
    auto& runner = lasting_->runners[worker];
    if (!runner) {
      runner.emplace(*program_, lasting_->sizes, converts_on_device_ ? staging_.elements : 0,
                     lasting_->recorded, *lasting_->device);
    }
    kernels::Queue& queue = runner->queue();
    queue.enter();
    for (auto task = queue_.next_task({}, worker); task; task = queue_.next_task(task, worker)) {
      Command const& command = *task->command;
      kernels::Share const share{task->part, command.parts};
      switch (command.kind) {
        case Command::Kind::steps:
          timed(&HostSeconds::working, [&] { runner->run_steps(command.batch, share); });
          break;
        case Command::Kind::traces:
          timed(&HostSeconds::working, [&] { runner->run_traces(command.batch, share); });
          break;
        case Command::Kind::copy:
          timed(&HostSeconds::working, [&] {
            queue.copy(command.copies);
            queue.wait();
          });
          break;
        case Command::Kind::read:
          timed(&HostSeconds::converting, [&] { convert(*task, queue); });
          break;
        case Command::Kind::finish:
          timed(&HostSeconds::projecting, [&] { finish(command.finish); });
          break;
      }
    }
  }

  Lasting* lasting_;
  Program const* program_;
  graph::Dag const* dag_;
  Loader const* loader_;
  Receiver const* receiver_;
  int workers_;
  bool converts_on_device_;
  Staging staging_;
  std::size_t slots_;
  CommandQueue queue_;
  std::mutex timing_, receiving_;
  HostSeconds seconds_;
  std::size_t finished_ = 0;
  std::vector<std::byte*> host_blocks_;
  std::size_t slab_ = 0, slab_used_ = 0;
};

Executor::Executor(Program const& program, kernels::Device& device,
                   std::optional<Concurrency> fixed)
    : lasting_(new Lasting{&program, &device, fixed}) {}

Executor::~Executor() = default;

Outcome Executor::run(Loader const& loader, std::span<schedule::TimePair const> pairs,
                      Receiver const& receiver, Heartbeat const& heartbeat) {
  return Run(*lasting_, loader, receiver).run(pairs, heartbeat);
}
}  // namespace quarkloom::exec
