#include "exec/budget.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <set>

#include "exec/encoder.hpp"
#include "exec/issuer.hpp"
#include "schedule/blocks.hpp"
#include "schedule/tiling.hpp"

namespace quarkloom::exec {
namespace {
using Pairs = std::span<schedule::TimePair const>;
using memory::Policy;

constexpr int most_sources = 8;
constexpr std::size_t most_tiles = 8;  // along an axis
constexpr double most_tiled_nodes = 3e7;

// A short budget holds at least this many blocks, so that little is moved that is not needed.
constexpr std::size_t blocks_in_budget = 32;

// Traces of a cut table apply their weights for each block, which only large tensors can hide.
constexpr std::size_t least_large_bytes = std::size_t{384} << 10U;
constexpr std::size_t times_larger_if_small = 32;

// Times in multiply-adds. The link to a GPU is dearer still, but by then the cap on extra work
// binds.
constexpr double cost_of_reading = 40;  // an element
constexpr double cost_of_byte = 20;
constexpr double most_extra_work = 1.3;

// Blocks rest for this many commands if the pool has others, so that the inputs of the next sink
// times can arrive while the present ones are in use.
constexpr memory::Ticket lag_for_gpu = 512;

constexpr std::size_t batches_to_check = 2'000;
constexpr std::size_t batches_to_compare = 50'000;
constexpr std::size_t batches_to_predict = 2'000'000;

std::size_t count_distinct(Pairs pairs, int schedule::TimePair::* time) {
  std::set<int> times;
  for (auto const& pair : pairs) times.insert(pair.*time);
  return times.size();
}

/// Holding several source times pays only if they can share notable work at the sink.
int sources_to_hold(graph::Dag const& dag, Pairs pairs) {
  auto work = graph::count_work(dag);
  for (graph::NodeId id = 0; id < dag.nodes.size(); ++id) {
    auto const& node = dag.nodes[id];
    if (node.is_input()) work.add(node.scope, cost_of_reading * node.members * dag.elements(id));
  }
  if (work.per_sink < 0.05 * work.per_pair) return 1;
  return std::clamp(static_cast<int>(count_distinct(pairs, &schedule::TimePair::source)), 1,
                    most_sources);
}

/// The DAG cut into small blocks and then into the fewest tiles whose steps fit, or nothing if it
/// needs neither.
std::optional<graph::Dag> sliced(graph::Dag const& whole, std::size_t budget) {
  auto blocks = schedule::cut_into_blocks(
      whole, [&](std::size_t member) { return budget / blocks_in_budget / member; });
  if (schedule::least_step_bytes(blocks ? *blocks : whole) <= budget) return blocks;
  blocks = schedule::cut_into_blocks(whole, [](std::size_t) { return 1; });
  auto const& dag = blocks ? *blocks : whole;
  std::size_t needed = schedule::least_step_bytes(dag);
  if (needed <= budget) return blocks;
  for (std::size_t tiles = 2; tiles <= most_tiles; ++tiles) {
    double nodes = 0;
    std::size_t extent = 0;
    for (auto const& node : dag.nodes) {
      nodes += 1.0 * tensor::count_elements(tensor::cube(node.layout.rank, tiles)) *
               (1 + tiles * node.products.size());
      extent = std::max<std::size_t>(extent, std::ranges::max(node.layout.extents));
    }
    if (extent <= std::max<std::size_t>(tiles, 2) || nodes > most_tiled_nodes) break;
    auto tiled = schedule::tile(dag, tiles);
    needed = std::min(needed, schedule::least_step_bytes(tiled));
    if (needed <= budget) return tiled;
  }
  throw BudgetError(false, needed);
}

class Fitter {
 public:
  Fitter(graph::Dag const& dag, Pairs pairs, InputSizes const& loader,
         Constraints const& constraints)
      : dag_(&dag), pairs_(pairs), loader_(&loader), constraints_(constraints) {
    auto const& batch_limits = constraints.batch_limits;
    options_ = {.window_bytes = batch_limits.window_bytes,
                .window_share = batch_limits.window_share,
                .grain = batch_limits.grain,
                .most_parts = batch_limits.splits_steps && batch_limits.workers > 1
                                  ? 2 * batch_limits.workers
                                  : 1};
    if (constraints.ordering == Ordering::levels) {
      options_.heuristic = schedule::Heuristic::depth_first;
      options_.window_bytes = schedule::unlimited;
      options_.window_share = std::numeric_limits<double>::max();
    }
  }

  Program run() {
    Program program{schedule::make_schedule(*dag_, options_), sources_to_hold(*dag_, pairs_)};
    program.lanes = std::clamp(static_cast<int>(count_distinct(pairs_, &schedule::TimePair::sink)),
                               1, constraints_.batch_limits.lanes);
    program.memory = {budget(), constraints_.policy, usual_lag(), 0, false};
    program.readers = constraints_.batch_limits.readers;
    program.barriers = constraints_.ordering == Ordering::levels;
    while (program.lanes > 1 && is_tight(program)) --program.lanes;
    // Smaller batches cost less than evictions do.
    if (double const narrow = schedule::Options{}.window_share;
        is_tight(program) && !program.barriers && options_.window_share > narrow) {
      options_.window_share = narrow;
      options_.grain = schedule::Options{}.grain;
      program.schedule = schedule::make_schedule(*dag_, options_);
    }
    if (peak_of(program) <= budget()) {
      trim_capacity(program);
      choose_route(program);
    } else {
      program = squeezed(program);
    }
    fit_to_host(program);
    return program;
  }

 private:
  [[nodiscard]] std::size_t budget() const { return constraints_.device_bytes; }

  [[nodiscard]] memory::Ticket usual_lag() const {
    return 4 * memory::Ticket(constraints_.batch_limits.workers + 1);
  }

  static std::size_t peak_of(Program const& program) {
    return schedule::peak_bytes(program.schedule, program.sources, program.lanes);
  }

  /// Tables of many sizes leave gaps in a pool, which a budget just above the peak cannot afford.
  [[nodiscard]] bool is_tight(Program const& program) const {
    return peak_of(program) > budget() / 3 * 2;
  }

  /// Beyond the peak, room serves only to keep sizes apart and to let freed blocks settle.
  void trim_capacity(Program& program) const {
    std::size_t useful = 4 * peak_of(program) + (std::size_t{256} << 20U);
    if (constraints_.policy == Policy::mirrored) {
      for (auto const bytes : TensorIds(program).sizes()) useful += bytes;
    }
    program.memory.capacity = std::min(budget(), useful);
  }

  /// With room to spare, nothing is evicted, and inputs need no copies on the host. A GPU then
  /// takes some of the budget for the raw values that each worker converts.
  void choose_route(Program& program) const {
    auto const& limits = constraints_.batch_limits;
    if (is_tight(program) || !(constraints_.pool_is_on_host || limits.converts_inputs)) return;
    if (!constraints_.pool_is_on_host) {
      std::size_t const raw =
          limits.workers * Staging(program, *loader_).elements * sizeof(Complex);
      if (raw > budget() / 8) return;
      program.memory.capacity = std::min(program.memory.capacity, budget() - raw);
      program.memory.lag = lag_for_gpu;
    }
    program.reads_into_pool = true;
  }

  /// The schedules to try, with the order for ample memory first.
  [[nodiscard]] std::vector<schedule::Options> variants(graph::Dag const& dag) const {
    schedule::Options options = options_;
    options.whole_inputs = false;
    options.batch_bytes = std::max(budget() / 2, schedule::least_step_bytes(dag));
    std::vector<schedule::Options> all{options};
    if (!may_reorder()) return all;
    options.window_bytes = std::min(options.window_bytes, budget() / 16);
    for (auto const heuristic : schedule::heuristics) {
      options.heuristic = heuristic;
      all.push_back(options);
    }
    return all;
  }

  [[nodiscard]] bool may_reorder() const {
    return constraints_.policy == Policy::lookahead && constraints_.ordering == Ordering::best;
  }

  [[nodiscard]] Program squeezed(Program const& ample) const {
    auto const tiled = sliced(*dag_, budget());
    auto const& dag = tiled ? *tiled : *dag_;
    Program trial{{}, ample.sources, 1, ample.memory, false, false, ample.barriers};
    trial.readers = ample.readers;
    trial.memory.keep_staged = true;
    trial.memory.reserve = budget() / 32;
    std::optional<Program> best;
    double least = 0;
    double most_work = 0;
    auto const consider = [&] {
      auto const statistics = simulate(trial, pairs_, batches_to_compare);
      auto const& traffic = statistics.traffic;
      double const cost = statistics.multiply_adds +
                          cost_of_byte * (traffic.bytes_to_device + traffic.bytes_to_host);
      if (!best) most_work = most_extra_work * statistics.multiply_adds;
      if (best && (cost >= least || statistics.multiply_adds > most_work)) return;
      best = trial;
      least = cost;
    };
    for (auto const& options : variants(dag)) {
      trial.schedule = schedule::make_schedule(dag, options);
      if (constraints_.policy != Policy::lookahead) return trial;
      for (trial.sources = ample.sources; trial.sources > 0;
           trial.sources = may_reorder() ? trial.sources / 2 : 0) {
        for (bool const recomputes : {false, true}) {
          trial.recomputes = recomputes;
          consider();
        }
      }
    }
    return std::move(best).value();
  }

  /// A host that is short of memory first loses the pool's slack and the prefetching. Then the
  /// inputs that leave the device are read again, rather than kept.
  void fit_to_host(Program& program) const {
    std::size_t const least_capacity = program.fits ? peak_of(program) : budget();
    auto const limit_pool = [&](std::size_t bytes) {
      if (!constraints_.pool_is_on_host) return;
      program.memory.capacity = std::min(program.memory.capacity, std::max(bytes, least_capacity));
    };
    std::size_t least = schedule::unlimited;
    auto const is_enough = [&] {
      bool const is_roomy = program.fits && program.memory.capacity >= 2 * least_capacity;
      least = std::min(
          least, Staging(program, *loader_).bytes() +
                     (constraints_.pool_is_on_host ? program.memory.capacity : 0) +
                     simulate(program, pairs_, is_roomy ? batches_to_check : batches_to_predict)
                         .host_bytes);
      return least <= constraints_.host_bytes;
    };
    limit_pool(constraints_.host_bytes / 2);
    if (is_enough()) return;
    limit_pool(0);
    program.memory.lag = std::min(program.memory.lag, usual_lag());
    program.most_buffers = 2;
    if (is_enough()) return;
    program.memory.keep_staged = false;
    if (!is_enough()) throw BudgetError(true, least);
  }

  graph::Dag const* dag_;
  Pairs pairs_;
  InputSizes const* loader_;
  Constraints constraints_;
  schedule::Options options_;
};
}  // namespace

Program fit(graph::Dag const& dag, Pairs pairs, InputSizes const& loader,
            Constraints const& constraints) {
  auto const blocks = schedule::cut_into_blocks(dag, [&](std::size_t member) {
    return constraints.batch_limits.block_bytes / member *
           (member < least_large_bytes ? times_larger_if_small : 1);
  });
  return Fitter(blocks ? *blocks : dag, pairs, loader, constraints).run();
}

Statistics predict(Program const& program, Pairs pairs) {
  return simulate(program, pairs, batches_to_predict);
}
}  // namespace quarkloom::exec
