#include "sections.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cluster.hpp"
#include "core/machine.hpp"

namespace quarkloom::benchmarks {
namespace {
using campaign::Report;
using exec::Ordering;
using memory::Policy;
using Rows = std::vector<Row>;

constexpr std::array policies{Policy::mirrored, Policy::lru, Policy::protected_lru,
                              Policy::lookahead};

double seconds(Report const& report) { return report.seconds.value_or(0); }
double flops(Report const& report) {
  return campaign::flops_per_multiply_add * report.statistics.multiply_adds;
}
double peak(Report const& report) { return 1.0 * report.statistics.traffic.peak_bytes; }
double moved(Report const& report) {
  return 1.0 * report.statistics.traffic.bytes_to_device + report.statistics.traffic.bytes_to_host;
}

std::string whole(double value) { return fmt::format("{:.0f}", value); }
std::string fine(double value) { return fmt::format("{:.2f}", value); }
std::string mebibytes(double bytes) { return whole(bytes / (1U << 20U)); }

Rows speed(Bench& bench) {
  double rate = bench.zgemm_rate();
  auto const runs = bench.run({{}, {{.three_products = false}}});
  rate = std::max(rate, bench.zgemm_rate());
  double const unshared =
      campaign::flops_per_multiply_add * bench.plan({}).multiply_adds_unshared.value_or(0);
  return {{std::to_string(bench.workload().vectors), whole(unshared / 1e9),
           whole(flops(runs[0]) / 1e9), fine(seconds(runs[0])), whole(rate / 1e9),
           fine(flops(runs[0]) / seconds(runs[0]) / rate),
           fine(seconds(runs[1]) / seconds(runs[0]))}};
}

Rows executor(Bench& bench) {
  auto const runs = bench.run({{}, {{.concurrency = {{1, 1}}}}, {{.ordering = Ordering::levels}}});
  return {{fine(seconds(runs[0])), fine(seconds(runs[1]) / seconds(runs[0])),
           fine(seconds(runs[2]) / seconds(runs[0])), mebibytes(peak(runs[0])),
           mebibytes(peak(runs[2]))}};
}

Rows concurrency(Bench& bench) {
  int const cores = available_cores();
  std::vector<Variant> variants{{}};
  for (auto const [factor, prefetch] : {exec::Concurrency{1, 1}, {4, 2}, {16, 8}, {64, 32}}) {
    variants.push_back({{.concurrency = {{factor * cores, prefetch}}}});
  }
  auto const runs = bench.run(variants);
  Row row;
  for (auto const& run : runs) row.push_back(fine(seconds(run)));
  double const best_fixed =
      seconds(*std::ranges::min_element(runs.begin() + 1, runs.end(), {}, seconds));
  row.push_back(fine(seconds(runs[0]) / best_fixed));
  return {row};
}

Rows scaling(Bench& bench) {
  auto const runs = bench.run({{}, {{.threads = 1}}, {{}, 1}, {{}, 10}});
  return {{std::to_string(available_cores()), fine(seconds(runs[1]) / seconds(runs[0])),
           fine(seconds(runs[3]) / seconds(runs[2])), fine(peak(runs[3]) / peak(runs[2]))}};
}

/// Traffic does not depend on timing, so the plan's figures are those of a run.
Rows traffic(Bench& bench) {
  auto const ample = bench.plan({});
  study::Options options{.memory = static_cast<std::size_t>(peak(ample) / 3),
                         .ordering = Ordering::unlimited};
  Row row{mebibytes(peak(ample) / 3), mebibytes(moved(ample))};
  for (auto const policy : policies) {
    options.policy = policy;
    row.push_back(mebibytes(moved(bench.plan(options))));
  }
  options.ordering = Ordering::best;
  auto const reordered = bench.plan(options);
  row.insert(row.end(), {mebibytes(moved(reordered)), fine(flops(reordered) / flops(ample))});
  return {row};
}

/// A GPU's own peak is that of several lanes, which it would only give up. The CPU's has one.
Rows budgets(Bench& bench) {
  double const rate = bench.zgemm_rate();
  double const least_peak = peak(bench.plan({}, kernels::make_host_device({}).get()));
  Rows rows;
  for (int const divisor : {0, 2, 4}) {
    std::vector<Variant> variants;
    for (auto const policy : policies) {
      auto& options = variants.emplace_back(Variant{{.policy = policy}}).options;
      if (divisor > 0) options.memory = static_cast<std::size_t>(least_peak / divisor);
    }
    auto const runs = bench.run(variants);
    auto const& last = runs.back();
    Row& row = rows.emplace_back(Row{divisor > 0 ? mebibytes(least_peak / divisor) : "ample",
                                     std::to_string(last.statistics.traffic.evictions),
                                     fine(seconds(last) - last.contracting)});
    for (auto const& run : runs) row.push_back(fmt::format("{:.3f}", run.contracting));
    row.insert(row.end(), {whole(rate / 1e9), fine(flops(last) / last.contracting / rate)});
  }
  return rows;
}

/// The fixed costs follow from runs of two lengths, and the start from one that is stopped at once.
Rows ranks(Bench& bench) {
  auto const runs = bench.run({{}, {{}, 2}, {{.walltime = Seconds(0)}, 1}});
  Costs costs{seconds(runs[2])};
  costs.per_pair =
      (seconds(runs[0]) - seconds(runs[1])) / (runs[0].time_pairs - runs[1].time_pairs);
  costs.per_unit =
      std::max(0.0, seconds(runs[1]) - costs.start - runs[1].time_pairs * costs.per_pair);
  costs.bytes_per_pair = moved(runs[0]) / runs[0].time_pairs;
  Row row{whole(1e3 * costs.per_pair), mebibytes(costs.bytes_per_pair)};
  for (int const count : {16, 64, 256, 1024})
    row.push_back(fine(simulate_efficiency(costs, {}, count)));
  return {row};
}
}  // namespace

std::vector<Section> all_sections() {
  return {
      {"speed",
       {"vectors", "GFLOP unshared", "GFLOP", "s", "ZGEMM GF/s", "of ZGEMM rate",
        "time with 4 products"},
       speed},
      {"executor",
       {"s", "time, one step at a time", "time, level barriers", "peak MiB", "peak MiB, levels"},
       executor},
      {"concurrency",
       {"adaptive s", "1, 1", "4, 2", "16, 8", "64, 32", "adaptive / best fixed"},
       concurrency},
      {"scaling", {"cores", "speed-up", "time, 10 / 1 separations", "peak, 10 / 1"}, scaling},
      {"traffic",
       {"budget MiB", "inputs", "mirrored", "lru", "protected-lru", "lookahead", "reordered",
        "its operations"},
       traffic},
      {"budgets",
       {"budget MiB", "evictions", "start s", "mirrored s", "lru s", "protected-lru s",
        "lookahead s", "ZGEMM GF/s", "of ZGEMM rate"},
       budgets},
      {"simulated-ranks", {"ms a pair", "MiB a pair", "16 ranks", "64", "256", "1024"}, ranks}};
}
}  // namespace quarkloom::benchmarks
