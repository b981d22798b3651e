#include "commands/run/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "campaign/campaign.hpp"
#include "campaign/compile.hpp"
#include "campaign/result_store.hpp"
#include "comm/together.hpp"
#include "core/digest.hpp"
#include "core/signals.hpp"
#include "core/text.hpp"
#include "results/target.hpp"

namespace quarkloom::commands {
namespace {
constexpr std::size_t most_configs_listed = 20;

/// Ranks share one list of units, so they cannot be given different work.
void require_same_task(study::Study const& study, study::Options const& options, comm::Job& job) {
  Digest digest;
  for (auto const& [name, value] : provenance::stored(study.identity())) digest << name << value;
  auto const& deck = study.deck();
  for (auto const& config : study.configs()) {
    digest << name_of(config);
    if (deck.offsets)
      digest << static_cast<int>(deck::look_up(deck.offsets->table, config).value_or(0));
  }
  for (auto const* list : {&deck.sources, &deck.backward})
    digest << fmt::format("{}", fmt::join(list->values, " ")) << list->is_stored;
  digest << deck.output.pattern << options.overwrite;
  auto const all = job.gather(digest.hex());
  if (std::ranges::count(all, all.front()) == job.size()) return;
  throw InputError(Problem{study.deck().path.string(),
                           "the ranks of this job differ in their deck, --configs or --overwrite",
                           "give all the same; they share out the configurations by themselves"});
}

/// Before anything else can fail or take long, so that no old result is left to pass for a new one.
void start_again(study::Study const& study, comm::Job const& job) {
  for (std::size_t k = job.rank(); k < study.configs().size(); k += job.size()) {
    auto const& config = study.configs()[k];
    Problems reported_later;
    results::check_target(study.deck().output.at(config), results::FileKind::output, true, "",
                          reported_later);
    if (reported_later.empty())
      campaign::ResultStore(study, config, study.identity()).start_again();
  }
}

void announce(campaign::CampaignStatus const& found, std::ostream& out) {
  if (!found.bad.empty()) {
    out << InputError(found.problems.all()).what() << "\nGoing on with the other configurations.\n";
  }
  if (!found.in_doubt.empty()) {
    out << fmt::format(
        "warning: the inputs of configurations {} are newer than their results, which record only "
        "a sample of them. That sample is unchanged. If you repaired those inputs, pass "
        "--overwrite with --configs; if you only copied them, touch the outputs\n",
        list_configs(found.in_doubt));
  }
  if (found.damaged_checkpoints > 0) {
    out << fmt::format("warning: damaged checkpoints, whose work is done again: {}\n",
                       found.damaged_checkpoints);
  }
}

void summarise(campaign::Report const& report, study::Study const& study,
               std::string const& resources, campaign::Console const& console) {
  if (report.finished_before > 0) {
    console.out << fmt::format("Configurations that were finished already: {}.\n",
                               report.finished_before);
  }
  if (!report.written.empty()) {
    console.out << fmt::format(
        "Wrote {}{} in {:.1f} s ({:.3g} GFLOP; {}).\n",
        study.deck().output.at(report.written.front()).string(),
        report.written.size() == 1 ? "" : fmt::format(" and {} more", report.written.size() - 1),
        report.seconds.value_or(0),
        campaign::flops_per_multiply_add * report.statistics.multiply_adds / 1e9, resources);
  }
  if (!report.left.empty()) {
    console.out << fmt::format(
        "Stopped after {} time pairs. Unfinished configurations: {}. Run the deck again, without "
        "--overwrite, to go on.\n",
        report.time_pairs, report.left.size());
  }
  if (!report.bad.empty()) {
    auto const listed =
        std::span(report.bad).first(std::min(report.bad.size(), most_configs_listed));
    console.progress << fmt::format(
        "error: configurations with bad input and no new output: {}{}\n",
        join_configs(listed, ", "), listed.size() < report.bad.size() ? ", ..." : "");
  }
}
}  // namespace

campaign::Report run(std::filesystem::path const& deck, study::Options const& options,
                     comm::Job& job, kernels::Device& device, campaign::Console const& console) {
  auto const start = std::chrono::steady_clock::now();
  bool const speaks = job.rank() == 0;
  std::optional<study::Study> study;
  comm::together(job, [&] { study.emplace(deck, options); });
  if (speaks) study->warn(console.progress);
  require_same_task(*study, options, job);
  if (options.overwrite) comm::together(job, [&] { start_again(*study, job); });
  campaign::CampaignStatus const found = campaign::find_status(
      *study, options.overwrite ? campaign::Purpose::overwrite : campaign::Purpose::run, job);
  campaign::Report report{
      .diagrams = study->diagrams(), .finished_before = found.finished, .bad = found.bad};
  if (speaks) announce(found, console.progress);

  if (!found.unfinished.empty()) {
    if (speaks) study->remark(console.progress);
    auto const tasks = campaign::make_tasks(*study, found, options.savings,
                                            campaign::share_out(options, job, device));
    std::vector<study::Compiled> compiled;
    comm::together(job, [&] {
      for (auto const& task : tasks) compiled.push_back(campaign::compile(task));
    });
    // From here on there is something to finish before leaving.
    if (options.handles_signals) handle_stop_signals(OnStopSignal::note);
    for (auto const& each : compiled)
      report.tiles = std::max(report.tiles, each.program.schedule.dag.tiles);
    campaign::carry_out({*study, found, tasks, compiled, options, start}, job, device, console,
                        report);
  }

  std::ranges::sort(report.bad);
  report.seconds = Seconds(std::chrono::steady_clock::now() - start).count();
  comm::together(job, [&] {
    if (!speaks) return;
    summarise(
        report, *study,
        job.size() == 1 ? device.name() : fmt::format("{} ranks, {}", job.size(), device.name()),
        console);
    results::write_side_file(options.report, results::FileKind::report, campaign::to_json(report));
  });
  return report;
}
}  // namespace quarkloom::commands
