// Stochastic lines, in each space in which they can be contracted.
#include <fmt/format.h>

#include <utility>

#include "bench.hpp"

namespace quarkloom::benchmarks {
std::vector<Row> measure_stochastic(Effort const& effort) {
  using Space = graph::Savings::Space;
  std::vector<Row> rows{{"workload", "projectors", "GFLOP, vectors", "dilution", "mixed", "chosen",
                         "s, dilution", "mixed", "chosen", "ZGEMM GF/s"}};
  for (auto workload : all_workloads()) {
    if (workload.name != "rho") continue;
    workload.vectors = static_cast<int>(192 * effort.scale);
    for (int const projectors : {4, 8, 16}) {
      workload.vector_projectors = projectors;
      Bench bench(workload, effort.repeats);
      auto const in = [](Space space) { return study::Options{.savings = {.space = space}}; };
      auto runs = bench.run({{in(Space::dilution)}, {in(Space::mixed)}, {}});
      runs.insert(runs.begin(), bench.plan(in(Space::vectors)));
      Row row{workload.name, std::to_string(projectors)};
      for (auto const& run : runs)
        row.push_back(fmt::format(
            "{:.0f}", campaign::flops_per_multiply_add * run.statistics.multiply_adds / 1e9));
      for (std::size_t k = 1; k < runs.size(); ++k)
        row.push_back(fmt::format("{:.1f}", runs[k].seconds.value_or(0)));
      row.push_back(fmt::format("{:.0f}", bench.zgemm_rate() / 1e9));
      rows.push_back(std::move(row));
    }
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
