#include <unistd.h>

#include <iostream>
#include <memory>

#include "campaign/compile.hpp"
#include "comm/launcher.hpp"
#include "commands/command_line.hpp"
#include "commands/run/run.hpp"
#include "core/signals.hpp"

namespace quarkloom::commands {
namespace {
void add_time(CLI::App& command, std::string const& name, std::optional<Seconds>& time,
              std::string const& help) {
  add_parsed(command, name, time, parse_duration,
             "write a time such as 90s, 30m, 1.5h, or as Slurm does, 12:00:00 or 2-12", help)
      ->type_name("TIME");
}

}  // namespace

void add_run_command(CLI::App& app, comm::Job& job, int& status) {
  auto const arguments = std::make_shared<DeckArguments>();
  study::Options& options = arguments->options;
  CLI::App& command =
      add_deck_command(app, "run", "Compute a deck's correlators, or go on with them", *arguments);
  command.add_flag("--overwrite", options.overwrite, "Start again, and replace outputs that exist");
  add_time(command, "--walltime", options.walltime,
           "Save and exit with status 75 within this time");
  add_time(command, "--checkpoint", options.checkpoint,
           "Save finished time pairs this often (default: as costs 1%)");
  add_example(command, "deck.yaml --memory 8G --walltime 11:50:00");
  command.callback([&job, &status, &options, arguments] {
    comm::require_joined(job);
    // A rank that left by itself would leave the others waiting.
    if (job.size() == 1 && !stop_was_signalled()) handle_stop_signals(OnStopSignal::exit);
    options.handles_signals = true;
    auto const report = run(arguments->path, options, job, *campaign::open_device(options, job),
                            {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
    // Work that is left comes first, so that one bad configuration does not end a chain of jobs.
    if (!report.bad.empty()) status = status_bad_input;
    if (!report.left.empty()) status = status_work_left;
  });
}
}  // namespace quarkloom::commands
