#include <iostream>
#include <memory>

#include "campaign/compile.hpp"
#include "commands/command_line.hpp"
#include "commands/plan/plan.hpp"

namespace quarkloom::commands {
void add_plan_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<DeckArguments>();
  study::Options& options = arguments->options;
  CLI::App& command = add_deck_command(
      app, "plan", "Check a deck and its inputs, and say what a run will cost", *arguments);
  add_file(command, "--diagrams", options.diagrams_dot, "Draw the Wick diagrams, for Graphviz");
  add_file(command, "--graph", options.graph_dot, "Draw the contraction graph, for Graphviz");
  command.callback([&job, &options, arguments] {
    if (job.rank() != 0) return;
    plan(arguments->path, options, *campaign::open_device(options, *comm::make_single_job()),
         std::cout);
  });
}
}  // namespace quarkloom::commands
