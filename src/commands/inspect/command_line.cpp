#include <iostream>
#include <memory>

#include "commands/command_line.hpp"
#include "commands/inspect/inspect.hpp"

namespace quarkloom::commands {
void add_inspect_command(CLI::App& app, comm::Job& job) {
  auto const path = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("inspect", "Say what an input or output holds");
  command.add_option("file", *path, "An HDF5 or NumPy file, or a gauge field")->required();
  auto const* values = command.add_flag("--values")
                           ->description("Print the mean correlators of an output or ensemble");
  add_example(command, "out/correlators_1000.h5 --values");
  command.callback([&job, path, values] {
    if (job.rank() == 0) inspect(*path, std::cout, values->count() > 0);
  });
}
}  // namespace quarkloom::commands
