// A model of a GPU run: the real readers, executor and GPU queue on a vendor that only counts. See
// docs/gpu.md.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "bench.hpp"
#include "support/counting_vendor.hpp"
#include "whole_studies.hpp"

namespace quarkloom::benchmarks {
namespace {
struct Rehearsal {
  Row row;
  double share = 0;
};

Rehearsal rehearse(Bench const& bench) {
  support::Card const card;
  support::Counts counts;
  auto const device = make_counting_device(card, counts);
  auto const report = bench.run_on(*device);
  auto const limits = device->batch_limits();
  auto const kinds = {counts.products, counts.sums, counts.traces, counts.conversions};
  double kernels = 0;
  double memory_bytes = 0;
  for (auto const& kind : kinds) {
    kernels += kind.seconds;
    memory_bytes += kind.loaded + kind.stored;
  }
  exec::HostSeconds host = report.host;
  host.working -= counts.counting_seconds;

  double const all_roles =
      host.reading + host.converting + host.issuing + host.working + host.projecting;
  auto const pace = [&](double of_kernels) {
    return std::ranges::max({std::pair{of_kernels, "kernels"},
                             {counts.link_bytes / card.link_rate, "link"},
                             {host.reading / limits.readers, "reading"},
                             {host.issuing + counts.launches * card.launch_seconds, "issuing"},
                             {host.projecting / limits.lanes, "projecting"},
                             {all_roles / card.host_cores, "cores"}},
                            {}, &std::pair<double, char const*>::first);
  };
  auto const [seconds, bound] = pace(kernels);
  double const ideal =
      campaign::flops_per_multiply_add * report.statistics.multiply_adds / card.zgemm_rate;

  Row row{bench.workload().name, std::to_string(bench.workload().vectors)};
  auto const add = [&](double unit, std::initializer_list<double> totals) {
    for (double const total : totals) {
      double const each = total / unit / report.time_pairs;
      row.push_back(fmt::format("{:.{}f}", each, each < 0.995 ? 2 : each < 9.95 ? 1 : 0));
    }
  };
  add(1e-3, {host.reading, host.converting, host.issuing, host.working, host.projecting});
  add(1, {1.0 * counts.launches, 1.0 * counts.waits});
  add(1U << 20U, {counts.link_bytes, memory_bytes});
  add(1e-3, {ideal, counts.products.seconds, counts.sums.seconds + counts.conversions.seconds,
             counts.traces.seconds});
  double const loads =
      (counts.sums.loaded + counts.traces.loaded + counts.conversions.loaded) /
      (counts.sums.distinct + counts.traces.distinct + counts.conversions.distinct);
  double const with_cache = ideal / pace(kernels - counts.reloading_seconds).first;
  row.insert(row.end(), {fmt::format("{:.2f}", loads), bound, fmt::format("{:.2f}", with_cache),
                         fmt::format("{:.2f}", ideal / seconds)});
  return {row, ideal / seconds};
}

/// The host's times vary, and the counts do not.
Rehearsal best_rehearsal(Workload const& workload, int repeats) {
  std::cerr << "Rehearsing " << workload.name << '\n';
  Bench const bench(workload, 1);
  Rehearsal best;
  for (int k = 0; k < repeats; ++k)
    best = std::ranges::max(best, rehearse(bench), {}, &Rehearsal::share);
  return best;
}
}  // namespace

std::vector<Row> measure_rehearsal(Effort const& effort) {
  std::vector<Row> rows{{"deck", "vectors", "read ms", "convert", "issue", "work", "project",
                         "launches", "waits", "link MiB", "memory MiB", "ideal ms", "products",
                         "sums", "traces", "loads", "bound", "with cache", "share"}};
  double logarithms = 0;
  int studies = 0;
  for (auto const& workload : rehearsed_workloads(effort)) {
    auto const [row, share] = best_rehearsal(workload, effort.repeats);
    rows.push_back(row);
    if (workload.channel_ends.empty()) continue;
    logarithms += std::log(share);
    ++studies;
  }
  if (studies > 0) {
    rows.push_back({fmt::format("modelled share of the studies: geometric mean {:.2f}",
                                std::exp(logarithms / studies))});
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
