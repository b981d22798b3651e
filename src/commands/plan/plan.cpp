#include "commands/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "campaign/compile.hpp"
#include "commands/plan/drawings.hpp"
#include "core/bytes.hpp"
#include "core/text.hpp"
#include "graph/plan.hpp"
#include "results/target.hpp"
#include "study/three_point/needs.hpp"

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
  for (auto const& stage : study.stages()) {
    for (std::size_t k = 0; stage.number > 0 && k < stage.study->deck().three_point.size(); ++k) {
      auto const& correlator = stage.study->deck().three_point[k];
      out << fmt::format("  {}: {} x {}, currents: {}, diagrams: {}\n", correlator.name,
                         correlator.operators.sinks.size(), correlator.operators.sources.size(),
                         correlator.currents.size(), stage.study->currents()->diagrams()[k]);
    }
  }
}

void print_line(std::ostream& out, std::string_view name, std::string const& value) {
  out << fmt::format("  {:<22}{}\n", name, value);
}

void print_work(study::Study const& stage, study::Compiled const& compiled, std::ostream& out) {
  auto const& schedule = compiled.program.schedule;
  auto const work = graph::count_work(schedule.dag);
  std::size_t tensors = 0;
  std::size_t traces = 0;
  for (auto const& node : schedule.dag.nodes) tensors += node.members;
  for (auto const& table : schedule.traces.all) traces += schedule.traces.pairs(table);
  auto const& plan = compiled.insertions;
  if (plan)
    print_line(out, "with currents",
               "at the separations " + list_integers(stage.deck().separations.values));
  print_line(out, "graph",
             fmt::format("{} tensors in {} tables, {} traces in {}", tensors,
                         schedule.dag.nodes.size(), traces, schedule.traces.all.size()));
  if (plan) {
    print_line(out, "for each time pair", gflop(work.per_source));
    print_line(out, "for each insertion", gflop((work.per_sink + work.per_pair) / plan->copies));
  } else {
    print_line(out, "for each source time", gflop(work.per_source));
    print_line(out, "for each sink time", gflop(work.per_sink));
    print_line(out, "for each time pair", gflop(work.per_pair));
  }
  if (compiled.slicing.workers > 0)
    print_line(out, "sites of a time slice", gflop(compiled.slicing.multiply_adds));
}

void print_costs(campaign::Report const& report, std::vector<campaign::Task> const& tasks,
                 std::vector<study::Compiled> const& compiled, double rate, std::ostream& out) {
  auto const& statistics = report.statistics;
  auto const& traffic = statistics.traffic;
  auto const line = [&](std::string_view name, std::string const& value) {
    print_line(out, name, value);
  };
  out << "Operations\n";
  line("diagrams", std::to_string(report.diagrams));
  for (std::size_t k = 0; k < tasks.size(); ++k) print_work(tasks[k].study, compiled[k], out);
  line("in all", gflop(statistics.multiply_adds));
  line("without sharing", gflop(report.multiply_adds_unshared.value_or(0)));
  out << "Memory\n";
  line("peak", format_bytes(traffic.peak_bytes));
  line("host copies", format_bytes(statistics.host_bytes));
  line("to the device", format_bytes(traffic.bytes_to_device));
  line("to the host", format_bytes(traffic.bytes_to_host));
  line("evictions",
       fmt::format("{} ({})", traffic.evictions, name_of(compiled.front().program.memory.policy)));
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
  for (auto const& each : deck.three_point) {
    bytes += for_a_correlator + (sources + 1) * sizeof(Complex) * each.operators.sinks.size() *
                                    each.operators.sources.size() * each.currents.size() *
                                    each.insertions.times.size() * each.separations.values.size();
  }
  for (auto const& [index, traits] : study.traits())
    bytes += 2.0 * deck.operators[index].definition.size();
  return bytes;
}

/// As if every configuration had files of the stated sizes.
campaign::CampaignStatus imagine(study::Study const& study, study::Options const& options) {
  campaign::CampaignStatus status;
  for (auto const& stage : study.stages()) {
    status.lattice = stage.study->method().imagine(options.stated);
    if (stage.number == 0) continue;
    Problems problems;
    check_insertions(*stage.study->currents(), {}, status.lattice.geometry, 0, problems);
    problems.throw_if_any();
  }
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

void add_up(study::Stage const& stage, campaign::Task const& task,
            campaign::CampaignStatus const& found, study::Compiled const& compiled,
            campaign::Report& report) {
  auto const& method = task.study.method();
  int const nt = task.lattice.geometry.nt;
  std::size_t all_pairs = 0;
  std::size_t pairs = 0;
  double input_bytes = 0;
  double all_bytes = 0;
  for (study::Times const* last = nullptr; auto const& work : found.unfinished) {
    if (last == nullptr || work.times != *last) {
      pairs = stage.times(work.times).pairs(nt).size();
      input_bytes = method.input_bytes(task.lattice, stage.times(work.times));
    }
    last = &work.times;
    all_pairs += pairs;
    all_bytes += input_bytes;
  }
  report.time_pairs += all_pairs;
  // Stages may share their inputs.
  report.input_bytes = std::max(report.input_bytes, all_bytes);
  report.tiles = std::max(report.tiles, compiled.program.schedule.dag.tiles);
  auto const steps = compiled.steps(task.pairs, nt);
  double const repeats = 1.0 * all_pairs / task.pairs.size();
  report.statistics += method.predict(compiled, steps).times(repeats);
  study::Compiled ignored;
  report.multiply_adds_unshared =
      report.multiply_adds_unshared.value_or(0) +
      repeats * steps.size() * (compiled.insertions ? compiled.insertions->copies : 1) *
          (graph::multiply_adds_unshared(campaign::needed_networks(task.study, {}, ignored),
                                         method.extents(task.lattice)) +
           compiled.slicing.multiply_adds);
}

void print_needs(study::Study const& study, std::ostream& out) {
  std::string last;
  for (auto const& stage : study.stages()) {
    auto const text = stage.study->method().describe_needs();
    if (text != std::exchange(last, text)) out << text;
  }
  for (auto const& stage : study.stages()) {
    if (stage.number > 0) out << describe_inserted(*stage.study->currents());
  }
  out << std::flush;
}
}  // namespace

campaign::Report plan(std::filesystem::path const& deck, study::Options const& options,
                      kernels::Device const& device, std::ostream& out, std::ostream& warnings) {
  auto const job = comm::make_single_job();
  study::Study const study(deck, options);
  study.warn(warnings);
  // Before the files are looked at, since this says what they must hold.
  print_needs(study, out);
  auto const found = options.stated.nt
                         ? imagine(study, options)
                         : campaign::find_status(study, campaign::Purpose::plan, *job);
  study.remark(out);
  auto const tasks =
      campaign::make_tasks(study, found, options.savings, constraints_of(options, *job, device));
  campaign::Report report{.diagrams = study.diagrams()};
  std::vector<study::Compiled> compiled;
  for (std::size_t k = 0; k < tasks.size(); ++k)
    add_up(study.stages()[k], tasks[k], found, compiled.emplace_back(campaign::compile(tasks[k])),
           report);
  for (auto const& work : found.unfinished) report.output_bytes += output_bytes(study, work.times);
  report.node_hours =
      campaign::flops_per_multiply_add * report.statistics.multiply_adds / options.rate / 3600;

  std::size_t const configs = study.configs().size();
  out << fmt::format("Configurations: {}, time pairs in each: {:g}, {}, planned for: {}\n", configs,
                     1.0 * report.time_pairs / configs, study.method().describe_size(found.lattice),
                     device.name());
  out << "Correlators\n";
  print_correlators(study, out);
  print_costs(report, tasks, compiled, options.rate, out);
  results::write_side_file(options.report, results::FileKind::report, campaign::to_json(report));
  if (!options.diagrams_dot.empty())
    results::write_side_file(options.diagrams_dot, results::FileKind::drawing,
                             draw_diagrams(study));
  if (!options.graph_dot.empty())
    results::write_side_file(options.graph_dot, results::FileKind::drawing,
                             draw_graph(tasks.back().study, compiled.back().program.schedule));
  return report;
}
}  // namespace quarkloom::commands
