// schedule/batches.hpp: gathers an order's steps into waves, and each wave's equal shapes into
// batches.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "schedule/schedule.hpp"

namespace quarkloom::schedule {
/// A whole node of the DAG, or a table of traces.
struct Step {
  bool is_trace = false;
  std::uint32_t id = 0;
  ItemId item = 0;  // the steps of one item stay together
};

/// Fills in all but the batches' operands and results.
[[nodiscard]] std::vector<Batch> make_batches(graph::Dag const& dag, TraceTables const& tables,
                                              std::span<Step const> order, std::size_t window_bytes,
                                              Options const& options);
}  // namespace quarkloom::schedule
