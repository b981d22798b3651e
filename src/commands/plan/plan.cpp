#include "commands/plan/plan.hpp"

#include <fmt/format.h>

#include "campaign/compile.hpp"
#include "campaign/pair_values.hpp"
#include "commands/plan/drawings.hpp"
#include "core/bytes.hpp"
#include "graph/plan.hpp"
#include "results/target.hpp"

namespace quarkloom::commands {
namespace {
std::string gflop(double multiply_adds) {
  return fmt::format("{:.4g} GFLOP", campaign::flops_per_multiply_add * multiply_adds / 1e9);
}

void print_correlators(study::Study const& study, std::ostream& out) {
  for (auto const& correlator : study.deck().correlators) {
    std::size_t diagrams = 0;
    std::size_t zeros = 0;
    for (int const sink : correlator.sinks) {
      for (int const source : correlator.sources) {
        auto const count = study.expansion().diagrams[study.output_of(sink, source)];
        diagrams += count;
        zeros += count == 0;
      }
    }
    out << fmt::format("  {}: {} x {}, diagrams: {}{}\n", correlator.name, correlator.sinks.size(),
                       correlator.sources.size(), diagrams,
                       zeros == 0 ? "" : fmt::format(", elements that vanish: {}", zeros));
  }
}

void print_costs(campaign::Report const& report, study::Compiled const& compiled,
                 std::ostream& out) {
  auto const& [program, slicing] = compiled;
  auto const& dag = program.schedule.dag;
  auto const& statistics = report.statistics;
  auto const& traffic = statistics.traffic;
  auto const work = graph::count_work(dag);
  auto const line = [&](std::string_view name, std::string const& value) {
    out << fmt::format("  {:<22}{}\n", name, value);
  };
  out << "Operations\n";
  line("diagrams", std::to_string(report.diagrams));
  std::size_t tensors = 0;
  std::size_t traces = 0;
  for (auto const& node : dag.nodes) tensors += node.members;
  for (auto const& table : program.schedule.traces.all)
    traces += program.schedule.traces.pairs(table);
  line("graph", fmt::format("{} tensors in {} tables, {} traces in {}", tensors, dag.nodes.size(),
                            traces, program.schedule.traces.all.size()));
  line("for each source time", gflop(work.per_source));
  line("for each sink time", gflop(work.per_sink));
  line("for each time pair", gflop(work.per_pair));
  if (slicing.workers > 0) line("sites of a time slice", gflop(slicing.multiply_adds));
  line("in all", gflop(statistics.multiply_adds));
  line("without sharing", gflop(report.multiply_adds_unshared.value_or(0)));
  out << "Memory\n";
  line("peak", format_bytes(traffic.peak_bytes));
  line("host copies", format_bytes(statistics.host_bytes));
  line("to the device", format_bytes(traffic.bytes_to_device));
  line("to the host", format_bytes(traffic.bytes_to_host));
  line("evictions", fmt::format("{} ({})", traffic.evictions, name_of(program.memory.policy)));
  if (statistics.recomputations > 0)
    line("recomputed tensors", std::to_string(statistics.recomputations));
  if (report.tiles > 1) line("slices", fmt::format("{} along each index", report.tiles));
}
}  // namespace

campaign::Report plan(std::filesystem::path const& deck, study::Options const& options,
                      kernels::Device const& device, std::ostream& out) {
  auto const job = comm::make_single_job();
  study::Study const study(deck, options);
  // Before the files are looked at, since this says what they must hold.
  out << study.method().describe_needs() << std::flush;
  campaign::CampaignStatus const found =
      campaign::find_status(study, campaign::Purpose::plan, *job);
  study.remark(out);
  auto const configs = study.configs().size();
  auto const pairs = campaign::time_pairs(study, found.lattice.geometry.nt);
  auto const compiled =
      campaign::compile(study, found, options, campaign::share_out(options, *job, device));
  auto const& [program, slicing] = compiled;
  auto const& dag = program.schedule.dag;
  auto const one_config = study.method().predict(compiled, pairs);
  campaign::Report report{study.diagrams(), pairs.size() * configs, dag.tiles,
                          one_config.times(1.0 * configs)};
  report.multiply_adds_unshared =
      report.time_pairs * (graph::multiply_adds_unshared(study.method().networks(),
                                                         study.method().extents(found.lattice)) +
                           slicing.multiply_adds);

  out << fmt::format("Configurations: {}, time pairs in each: {}, {}, planned for: {}\n", configs,
                     pairs.size(), study.method().describe_size(found.lattice), device.name());
  out << "Correlators\n";
  print_correlators(study, out);
  print_costs(report, compiled, out);
  results::write_side_file(options.report, results::FileKind::report, campaign::to_json(report));
  if (!options.diagrams_dot.empty())
    results::write_side_file(options.diagrams_dot, results::FileKind::drawing,
                             draw_diagrams(study));
  if (!options.graph_dot.empty())
    results::write_side_file(options.graph_dot, results::FileKind::drawing,
                             draw_graph(study, program.schedule));
  return report;
}
}  // namespace quarkloom::commands
