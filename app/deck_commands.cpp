#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "comm/launcher.hpp"
#include "commands.hpp"
#include "core/bytes.hpp"
#include "core/signals.hpp"
#include "driver/commands.hpp"
#include "driver/compile.hpp"

namespace quarkloom::app {
namespace {
struct Arguments {
  std::string path;
  driver::Options options;
};

void add_size(CLI::App& command, std::string const& name, std::optional<std::size_t>& size,
              std::string const& help) {
  add_parsed(command, name, size, parse_bytes,
             "write a size such as 512MiB, 8GB, 1.5GiB or plain bytes", help)
      ->type_name("SIZE");
}

void add_time(CLI::App& command, std::string const& name, std::optional<Seconds>& time,
              std::string const& help) {
  add_parsed(command, name, time, parse_duration, "write a time such as 90s, 30m, 1.5h or 12:00:00",
             help)
      ->type_name("TIME");
}

CLI::App& add_deck_command(CLI::App& app, std::string const& name, std::string const& help,
                           Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  driver::Options& options = arguments.options;
  command.add_option("deck", arguments.path, "The YAML deck")->required();
  add_parsed(command, "--configs", options.configs, driver::parse_selection,
             "write numbers and ranges, such as 1000,1020 or 1000:1100",
             "Only these of the deck's configurations")
      ->type_name("LIST");
  add_size(command, "--memory", options.memory,
           "The most memory for a rank's tensors (default: most of what is free)");
  add_size(command, "--host-memory", options.host_memory,
           "The most host memory for a rank (default: most of what is free)");
  auto const& names = memory::policy_names;
  auto const store_policy = [&](std::string const& text) {
    options.policy = static_cast<memory::Policy>(std::ranges::find(names, text) - names.begin());
  };
  command
      .add_option_function<std::string>("--policy", store_policy,
                                        "What to evict (default: lookahead)")
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
  add_threads(command, options.threads);
  add_file(command, "--report", options.report, "Write the costs as JSON");
  return command;
}

}  // namespace

void add_deck_commands(CLI::App& app, comm::Job& job, int& status) {
  auto const arguments = std::make_shared<Arguments>();
  driver::Options& options = arguments->options;
  CLI::App& run =
      add_deck_command(app, "run", "Compute a deck's correlators, or go on with them", *arguments);
  run.add_flag("--overwrite", options.overwrite, "Start again, and replace outputs that exist");
  add_time(run, "--walltime", options.walltime, "Save and exit with status 75 within this time");
  add_time(run, "--checkpoint", options.checkpoint,
           "Save finished time pairs this often (default: as costs 1%)");
  run.callback([&, arguments] {
    comm::require_joined(job);
    // A rank that left by itself would leave the others waiting.
    if (job.size() == 1 && !stop_was_signalled()) handle_stop_signals(OnStopSignal::exit);
    options.handles_signals = true;
    auto const report =
        driver::run(arguments->path, options, job, *driver::open_device(options, job),
                    {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
    // Work that is left comes first, so that one bad configuration does not end a chain of jobs.
    if (!report.bad.empty()) status = status_bad_input;
    if (!report.left.empty()) status = status_work_left;
  });

  CLI::App& plan = add_deck_command(
      app, "plan", "Check a deck and its inputs, and say what a run will cost", *arguments);
  add_file(plan, "--diagrams", options.diagrams_dot, "Draw the Wick diagrams, for Graphviz");
  add_file(plan, "--graph", options.graph_dot, "Draw the contraction graph, for Graphviz");
  plan.callback([&, arguments] {
    if (job.rank() != 0) return;
    driver::plan(arguments->path, options, *driver::open_device(options, *comm::make_single_job()),
                 std::cout);
  });
}
}  // namespace quarkloom::app
