#include <unistd.h>

#include <iostream>
#include <memory>

#include "comm/launcher.hpp"
#include "comm/together.hpp"
#include "commands/command_line.hpp"
#include "commands/elementals/elementals.hpp"
#include "kernels/contraction/gpu/vendor.hpp"
#include "operators/request.hpp"

namespace quarkloom::commands {
namespace {
struct ElementalsArguments {
  std::optional<int> max_p2;
  std::string format = "quarkloom";
  ElementalOptions options;
};

void add_gauge_options(CLI::App& command, ElementalOptions& options) {
  add_file(command, "--gauge", options.gauge, "The configuration, from ILDG, NERSC or openQCD");
  command.get_option("--gauge")->check(
      [](std::string const& path) { return path.empty() ? "the path is empty" : ""; });
  for (auto* option :
       {add_integer(command, "--stout-steps", options.stout.steps,
                    "Of the eigenvectors' link smearing (default: 0)"),
        command.add_option("--stout-rho", options.stout.rho, "Its weight")->type_name("R"),
        add_integer(command, "--derivatives", options.derivatives,
                    "Mesons with up to N derivatives, at most 3"),
        add_integer(command, "--baryon-derivatives", options.baryon_derivatives,
                    "Baryons with up to N derivatives, at most 2"),
        command
            .add_option("--max-residual", options.max_residual,
                        "Of an eigenvector on the smeared links (default: 1e-4)")
            ->type_name("R")})
    option->needs("--gauge");
}
}  // namespace

void add_elementals_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<ElementalsArguments>();
  ElementalOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("elementals", "Compute elementals from eigenvectors");
  add_file(command, "eigenvectors", options.eigenvectors, "One configuration's eigenvectors");
  add_file(command, "output", options.output, "The HDF5 file to write");
  for (auto const* name : {"eigenvectors", "output"}) command.get_option(name)->required();
  add_integer(command, "--max-p2", arguments->max_p2,
              "The largest squared momentum, in units of (2 pi / L)^2");
  command.add_flag("--baryons", options.baryons, "Compute baryon elementals too");
  add_integer(command, "--baryon-max-p2", options.baryon_max_p2,
              "As --baryons, with a limit of their own");
  add_gauge_options(command, options);
  add_file(command, "--deck", options.deck, "Compute just what this deck needs");
  for (auto const* name :
       {"--max-p2", "--baryons", "--baryon-max-p2", "--derivatives", "--baryon-derivatives"})
    command.get_option("--deck")->excludes(name);
  add_integer(command, "--vectors", options.vectors, "Use only the first N vectors");
  std::vector<std::string> names;
  for (auto const* format : formats::all_formats()) {
    if (format->open_eigenvectors != nullptr) names.emplace_back(format->name);
  }
  command
      .add_option("--format", arguments->format, "The eigenvectors' layout (default: quarkloom)")
      ->check(CLI::IsMember(names));
  add_parsed(command, "--lattice", options.lattice, operators::parse_momentum,
             "write three integers, such as 24,24,24", "The extents, if no file records them")
      ->type_name("X,Y,Z");
  add_threads(command, options.threads);
  command.add_flag("--overwrite", options.overwrite, "Replace the output if it exists");
  add_example(command, "eigenvectors_1000.h5 elementals_1000.h5 --max-p2 4 --baryons");
  command.callback([&job, &options, &command, arguments] {
    comm::require_joined(job);
    if (!arguments->max_p2 && options.deck.empty()) throw CLI::RequiredError("--max-p2 or --deck");
    if (options.stout.steps > 0 && command.count("--stout-rho") == 0)
      throw CLI::RequiresError("--stout-steps", "--stout-rho");
    options.max_p2 = arguments->max_p2.value_or(0);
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
