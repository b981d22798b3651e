#include "commands/plan/plan.hpp"

#include <fmt/format.h>

#include "campaign/compile.hpp"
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
    for (auto const& [sinks, sources] : correlator.matrices()) {
      for (int const sink : sinks) {
        for (int const source : sources) {
          auto const count = study.expansion().diagrams[study.output_of(sink, source)];
          diagrams += count;
          zeros += count == 0;
        }
      }
    }
    out << fmt::format("  {}: {} x {}{}, diagrams: {}{}\n", correlator.name,
                       correlator.sinks.size(), correlator.sources.size(),
                       correlator.partners.empty()
                           ? ""
                           : fmt::format(", the mean of {}", 1 + correlator.partners.size()),
                       diagrams,
                       zeros == 0 ? "" : fmt::format(", elements that vanish: {}", zeros));
  }
}

void print_costs(campaign::Report const& report, study::Compiled const& compiled, double rate,
                 std::ostream& out) {
  auto const& [program, slicing, sums] = compiled;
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
  out << "For the whole campaign\n";
  line("inputs", format_bytes(static_cast<std::size_t>(report.input_bytes)) +
                     " or more in double precision, and half that in single");
  line("outputs", format_bytes(static_cast<std::size_t>(report.output_bytes)));
  line("node-hours", fmt::format("{:.4g}, at {:g} GFLOP/s for each node (--rate)",
                                 report.node_hours, rate / 1e9));
}

/// The values, and an allowance for the labels and for HDF5 that was fitted to real outputs.
double output_bytes(study::Study const& study, study::Times const& times) {
  constexpr double for_a_file = 1.7e4;
  constexpr double for_a_correlator = 3e3;
  auto const& deck = study.deck();
  double const sources = 1.0 * times.sources().size();
  double values = sources * study.quantities().sums.size();
  for (auto const& correlator : deck.correlators)
    values += 1.0 * correlator.sinks.size() * correlator.sources.size();
  double bytes = values * times.separations.size() * sizeof(Complex) + for_a_file +
                 for_a_correlator * deck.correlators.size() + deck.text.size();
  for (auto const& [index, traits] : study.traits())
    bytes += 2.0 * deck.operators[index].definition.size();
  return bytes;
}

/// As if every configuration had files of the stated sizes.
campaign::CampaignStatus imagine(study::Study const& study, study::Options const& options) {
  campaign::CampaignStatus status{.lattice = study.method().imagine(options.stated)};
  for (auto const& config : study.configs())
    status.unfinished.push_back({config, study::written_times(study.deck())});
  return status;
}

/// Without files the plan is for another machine, so only the options bound its memory.
exec::Constraints constraints_of(study::Options const& options, comm::Job& job,
                                 kernels::Device const& device) {
  constexpr std::size_t ample = std::size_t{1} << 50U;
  auto constraints = campaign::share_out(options, job, device);
  if (!options.stated.nt) return constraints;
  constraints.device_bytes = options.memory.value_or(ample);
  constraints.host_bytes = options.host_memory.value_or(2 * ample);
  return constraints;
}

campaign::Report add_up(campaign::Task const& task, campaign::CampaignStatus const& found,
                        study::Compiled const& compiled, double rate) {
  auto const& method = task.study.method();
  campaign::Report report{.diagrams = task.study.diagrams(),
                          .tiles = compiled.program.schedule.dag.tiles};
  std::size_t pairs = 0;
  double input_bytes = 0;
  for (study::Times const* last = nullptr; auto const& work : found.unfinished) {
    if (last == nullptr || work.times != *last) {
      pairs = work.times.pairs(task.lattice.geometry.nt).size();
      input_bytes = method.input_bytes(task.lattice, work.times);
    }
    last = &work.times;
    report.time_pairs += pairs;
    report.input_bytes += input_bytes;
    report.output_bytes += output_bytes(task.study, work.times);
  }
  report.statistics =
      method.predict(compiled, task.pairs).times(1.0 * report.time_pairs / task.pairs.size());
  study::Sums ignored;
  report.multiply_adds_unshared =
      report.time_pairs *
      (graph::multiply_adds_unshared(campaign::needed_networks(task.study, {}, ignored),
                                     method.extents(task.lattice)) +
       compiled.slicing.multiply_adds);
  report.node_hours =
      campaign::flops_per_multiply_add * report.statistics.multiply_adds / rate / 3600;
  return report;
}
}  // namespace

campaign::Report plan(std::filesystem::path const& deck, study::Options const& options,
                      kernels::Device const& device, std::ostream& out, std::ostream& warnings) {
  auto const job = comm::make_single_job();
  study::Study const study(deck, options);
  study.warn(warnings);
  // Before the files are looked at, since this says what they must hold.
  out << study.method().describe_needs() << std::flush;
  auto const found = options.stated.nt
                         ? imagine(study, options)
                         : campaign::find_status(study, campaign::Purpose::plan, *job);
  study.remark(out);
  campaign::Task const task{study, found.lattice,
                            found.unfinished.front().times.pairs(found.lattice.geometry.nt),
                            options.savings, constraints_of(options, *job, device)};
  auto const compiled = campaign::compile(task);
  auto report = add_up(task, found, compiled, options.rate);

  std::size_t const configs = study.configs().size();
  out << fmt::format("Configurations: {}, time pairs in each: {:g}, {}, planned for: {}\n", configs,
                     1.0 * report.time_pairs / configs, study.method().describe_size(found.lattice),
                     device.name());
  out << "Correlators\n";
  print_correlators(study, out);
  print_costs(report, compiled, options.rate, out);
  results::write_side_file(options.report, results::FileKind::report, campaign::to_json(report));
  if (!options.diagrams_dot.empty())
    results::write_side_file(options.diagrams_dot, results::FileKind::drawing,
                             draw_diagrams(study));
  if (!options.graph_dot.empty())
    results::write_side_file(options.graph_dot, results::FileKind::drawing,
                             draw_graph(study, compiled.program.schedule));
  return report;
}
}  // namespace quarkloom::commands
