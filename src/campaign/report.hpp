// campaign/report.hpp: what a run cost, or will cost, as JSON.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/config.hpp"
#include "exec/executor.hpp"

namespace quarkloom::campaign {
inline constexpr double flops_per_multiply_add = 8;

struct Report {
  std::size_t diagrams = 0;
  std::size_t time_pairs = 0;  // over all configurations
  std::size_t tiles = 1;       // along each axis
  exec::Statistics statistics;

  // Of a plan.
  std::optional<double> multiply_adds_unshared;
  double input_bytes = 0, output_bytes = 0, node_hours = 0;

  // Of a run.
  std::optional<double> seconds;
  double contracting = 0;  // those of the seconds in which the executor ran, on the busiest rank
  exec::Stalls stalls;
  exec::HostSeconds host;
  exec::Concurrency concurrency;
  std::size_t finished_before = 0;
  std::vector<Config> written, bad, left;
};

[[nodiscard]] std::string to_json(Report const& report);
}  // namespace quarkloom::campaign
