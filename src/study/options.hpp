// study/options.hpp: what a user may choose about a run, beside its deck.
#pragma once
#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>

#include "core/duration.hpp"
#include "exec/budget.hpp"
#include "graph/savings.hpp"
#include "memory/policy.hpp"
#include "study/selection.hpp"

namespace quarkloom::study {
struct Options {
  std::optional<std::size_t> memory, host_memory;  // by default, from what is free
  memory::Policy policy = memory::Policy::lookahead;
  std::optional<int> threads;  // by default, one for each core that the process may use
  std::optional<Selection> configs;
  bool overwrite = false;
  std::optional<Seconds> walltime, checkpoint;
  bool handles_signals = false;
  std::filesystem::path report, diagrams_dot, graph_dot;  // each may be empty

  // Of a plan.
  struct Sizes {
    std::optional<int> nt, vectors;
    std::optional<std::array<int, 3>> box;
  };
  Sizes stated;        // if they have an nt, no input is looked at
  double rate = 1e12;  // FLOP/s of a node

  // For tests and benchmarks.
  graph::Savings savings;
  bool three_products = true;
  exec::Ordering ordering = exec::Ordering::best;
  std::optional<exec::Concurrency> concurrency;
};
}  // namespace quarkloom::study
