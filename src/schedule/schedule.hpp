// schedule/schedule.hpp: the DAG as batches of equal shape, in the order in which they are issued.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "graph/dag.hpp"
#include "schedule/order.hpp"

namespace quarkloom::schedule {
using UnitId = std::uint32_t;
inline constexpr std::uint32_t no_batch = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
inline constexpr std::array scopes{tensor::Scope::source, tensor::Scope::sink, tensor::Scope::pair};

/// What is allocated and moved as one: a computed node, or one or all blocks of an input.
struct Unit {
  std::size_t bytes = 0;
  tensor::Scope scope{};
  NodeId node = 0;                     // its first
  std::uint32_t first_use = no_batch;  // by a batch of its own scope
  std::uint32_t first_pair_use = no_batch;
  std::uint32_t last_pair_use = 0;
  std::uint32_t last_use = 0;  // by a batch of its own scope

  /// Then it stays until all pairs with its time are done.
  [[nodiscard]] bool is_hoisted() const {
    return scope != tensor::Scope::pair && first_pair_use != no_batch;
  }
};

struct Location {
  UnitId unit = 0;
  std::size_t offset = 0;  // in bytes
};

struct Use {
  UnitId unit = 0;
  std::uint32_t next = no_batch;  // the next batch of this scope that reads it
};

struct Batch {
  enum class Kind : std::uint8_t { steps, traces, fetch };

  Kind kind = Kind::steps;
  bool starts_wave = false;
  int parts = 1;  // that workers can do side by side
  double multiply_adds = 0;
  double cost = 0;                     // in multiply-adds, with an allowance for memory traffic
  std::vector<std::uint32_t> members;  // nodes, or tables of traces
  std::vector<Use> operands, results;
};

struct Schedule {
  graph::Dag dag;  // with long sums cut into chains
  TraceTables traces;
  std::vector<Unit> units;
  std::vector<Location> locations;            // of each node
  std::vector<std::vector<NodeId>> of_input;  // the nodes of each input
  std::array<std::vector<Batch>, 3> phases;   // see index_of()
  std::vector<std::size_t> scalar_slots;      // each trace's first, among those of its scope
  std::array<std::size_t, 3> scalar_counts{};

  [[nodiscard]] static constexpr std::size_t index_of(tensor::Scope scope) {
    return static_cast<std::size_t>(scope) - 1;
  }
  [[nodiscard]] std::vector<Batch> const& batches(tensor::Scope scope) const {
    return phases.at(index_of(scope));
  }
};

struct Options {
  /// Without one, the heuristic with the lowest peak.
  std::optional<Heuristic> heuristic;
  /// Steps are sorted into waves within windows, each of which makes at most this much, and at most
  /// `window_share` of the order's peak. With both unlimited, the result is plain level order.
  std::size_t window_bytes = std::size_t{4} << 20U;
  double window_share = 0.125;
  /// No batch needs more at once. At least least_step_bytes().
  std::size_t batch_bytes = unlimited;
  /// The cost at which a batch is closed, and at which a large step is split among workers.
  double grain = 2e6;
  int most_parts = 1;
  /// An input is one contiguous unit that arrives in one transfer, and hoisted inputs arrive early.
  bool whole_inputs = true;
};

[[nodiscard]] Schedule make_schedule(graph::Dag const& dag, Options const& options);

/// The most bytes that are needed at once if nothing is evicted, with `sources` source times held
/// and `lanes` sink times in step.
[[nodiscard]] std::size_t peak_bytes(Schedule const& schedule, int sources, int lanes);
}  // namespace quarkloom::schedule
