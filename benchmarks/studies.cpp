// Whole studies: their speed, and their traffic in a short budget.
#include <fmt/format.h>

#include <algorithm>

#include "bench.hpp"
#include "core/machine.hpp"
#include "whole_studies.hpp"

namespace quarkloom::benchmarks {
namespace {
double mebibytes(std::size_t bytes) { return bytes / 1048576.0; }
}  // namespace

std::vector<Row> measure_studies(Effort const& effort) {
  std::vector<Row> rows{{"study", "vectors", "operators", "diagrams", "GFLOP", "s", "start s",
                         "ZGEMM GF/s", "of ZGEMM rate", "start aside", "peak MiB"}};
  for (auto const& study : all_studies()) {
    if (!effort.wants(study.name)) continue;
    Bench bench(workload_of(study, int(study.vectors * effort.scale)), effort.repeats);
    double rate = bench.zgemm_rate();
    // A run that is stopped at once takes the time to check, plan and allocate.
    auto const runs = bench.run({{}, {{.walltime = Seconds(0)}, bench.workload().separations}});
    rate = std::max(rate, bench.zgemm_rate());
    double const flops = campaign::flops_per_multiply_add * runs[0].statistics.multiply_adds;
    double const seconds = runs[0].seconds.value_or(0);
    double const start = runs[1].seconds.value_or(0);
    rows.push_back({study.name, std::to_string(bench.workload().vectors),
                    std::to_string(bench.workload().operators.size()),
                    std::to_string(runs[0].diagrams), fmt::format("{:.0f}", flops / 1e9),
                    fmt::format("{:.1f}", seconds), fmt::format("{:.1f}", start),
                    fmt::format("{:.0f}", rate / 1e9),
                    fmt::format("{:.2f}", flops / seconds / rate),
                    fmt::format("{:.2f}", flops / (seconds - start) / rate),
                    fmt::format("{:.0f}", mebibytes(runs[0].statistics.traffic.peak_bytes))});
  }
  return rows;
}

/// The decks of the rehearsal. The CPU's answer comes from a quarter of the vectors.
std::vector<Row> measure_gpu(Effort const& effort) {
  if (kernels::back_end() == "CPU") return {{"deck"}, {"This build has no GPU."}};
  std::vector<Row> rows{
      {"deck", "vectors", "from CPU", "start s", "ms a pair", "ZGEMM GF/s", "of ZGEMM rate"}};
  double const rate = zgemm_rate(effort.repeats);
  for (auto const& workload : rehearsed_workloads(effort)) {
    Workload smaller = workload;
    smaller.vectors = std::max(3, workload.vectors / 4);
    Bench compared(smaller, 1);
    (void)compared.run_on(*kernels::make_host_device({available_cores()}));
    auto const expected = compared.result();
    (void)compared.run({{}});
    double const difference = relative_difference(compared.result(), expected);
    if (!(difference < 1e-10))
      throw std::runtime_error("the GPU and the CPU disagree on " + workload.name);

    auto const run = Bench(workload, effort.repeats).run({{}}).front();
    double const flops = campaign::flops_per_multiply_add * run.statistics.multiply_adds;
    rows.push_back(
        {workload.name, std::to_string(workload.vectors), fmt::format("{:.0e}", difference),
         fmt::format("{:.1f}", run.seconds.value_or(0) - run.contracting),
         fmt::format("{:.2f}", 1e3 * run.contracting / run.time_pairs),
         fmt::format("{:.0f}", rate / 1e9), fmt::format("{:.2f}", flops / run.contracting / rate)});
  }
  return rows;
}

std::vector<Row> measure_study_traffic(Effort const& effort) {
  using memory::Policy;
  std::vector<Row> rows{{"study", "budget MiB", "mirrored", "lru", "protected-lru", "lookahead"}};
  for (auto const& study : all_studies()) {
    if (!effort.wants(study.name)) continue;
    Bench const bench(workload_of(study, int(study.vectors * effort.scale)), 1);
    std::size_t const budget = bench.plan({}).statistics.traffic.peak_bytes / 3;
    Row& row = rows.emplace_back(Row{study.name, fmt::format("{:.0f}", mebibytes(budget))});
    for (auto const policy :
         {Policy::mirrored, Policy::lru, Policy::protected_lru, Policy::lookahead}) {
      auto const traffic = bench.plan({.memory = budget, .policy = policy}).statistics.traffic;
      row.push_back(
          fmt::format("{:.0f}", mebibytes(traffic.bytes_to_device + traffic.bytes_to_host)));
    }
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
