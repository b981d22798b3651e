#include <unistd.h>

#include <iostream>
#include <memory>

#include "comm/launcher.hpp"
#include "comm/together.hpp"
#include "commands/command_line.hpp"
#include "commands/elementals/elementals.hpp"
#include "kernels/contraction/gpu/vendor.hpp"

namespace quarkloom::commands {
namespace {
struct ElementalsArguments {
  std::optional<int> max_p2;
  std::string format = "quarkloom";
  ElementalOptions options;
};

}  // namespace

void add_elementals_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<ElementalsArguments>();
  ElementalOptions& options = arguments->options;
  CLI::App& command =
      *app.add_subcommand("elementals", "Compute local elementals from eigenvectors");
  add_file(command, "eigenvectors", options.eigenvectors, "One configuration's eigenvectors");
  add_file(command, "output", options.output, "The HDF5 file to write");
  for (auto const* name : {"eigenvectors", "output"}) command.get_option(name)->required();
  add_integer(command, "--max-p2", arguments->max_p2,
              "The largest squared momentum, in units of (2 pi / L)^2")
      ->required();
  command.add_flag("--baryons", options.baryons, "Compute baryon elementals too");
  add_integer(command, "--baryon-max-p2", options.baryon_max_p2,
              "As --baryons, with a limit of their own");
  add_integer(command, "--vectors", options.vectors, "Use only the first N vectors");
  std::vector<std::string> names;
  for (auto const* format : formats::all_formats()) {
    if (format->open_eigenvectors != nullptr) names.emplace_back(format->name);
  }
  command
      .add_option("--format", arguments->format, "The eigenvectors' layout (default: quarkloom)")
      ->check(CLI::IsMember(names));
  add_threads(command, options.threads);
  command.add_flag("--overwrite", options.overwrite, "Replace the output if it exists");
  add_example(command, "eigenvectors_1000.h5 elementals_1000.h5 --max-p2 4 --baryons");
  command.callback([&job, &options, arguments] {
    comm::require_joined(job);
    options.max_p2 = *arguments->max_p2;
    options.format = formats::find_format(arguments->format);
    options.handles_signals = true;
    options.out = &std::cout;
    options.progress = &std::cerr;
    options.progress_is_terminal = isatty(STDERR_FILENO) == 1;
    int const turn = comm::neighbours(job, {}).turn;
    std::unique_ptr<kernels::Vendor> gpu;
    comm::together(job, [&] { gpu = kernels::find_gpu(turn); });
    options.gpu = gpu.get();
    make_elementals(options, job);
  });
}
}  // namespace quarkloom::commands
