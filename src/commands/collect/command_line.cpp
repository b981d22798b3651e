#include <iostream>
#include <memory>

#include "commands/collect/collect.hpp"
#include "commands/command_line.hpp"

namespace quarkloom::commands {
namespace {
struct CollectArguments {
  std::vector<std::string> files;
  std::string format = "gvar";
  CollectOptions options;
};
}  // namespace

void add_collect_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<CollectArguments>();
  CollectOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("collect", "Join a campaign's outputs into an ensemble");
  command.add_option("files", arguments->files, "Outputs of run, their folder, or ensembles")
      ->type_name("FILE")
      ->required();
  add_file(command, "--output", options.output,
           "The HDF5 file to write, or for pyerrors the start of each file's name");
  command.get_option("--output")->required();
  command
      .add_option("--format", arguments->format,
                  "One file for analyze and gvar (default), or one for each configuration, for "
                  "the Hadrons reader of pyerrors")
      ->check(CLI::IsMember({"gvar", "pyerrors"}));
  add_weights(command, options.weights);
  command.add_flag("--same-ensemble", options.same_ensemble,
                   "Join outputs whose inputs were moved, renamed or changed");
  command.add_flag("--overwrite", options.overwrite, "Replace the output if it exists");
  add_example(command, "out --output ensemble.h5");
  command.callback([&job, &options, arguments] {
    options.files.assign(arguments->files.begin(), arguments->files.end());
    options.for_pyerrors = arguments->format == "pyerrors";
    if (job.rank() == 0) collect(options, std::cout);
  });
}
}  // namespace quarkloom::commands
