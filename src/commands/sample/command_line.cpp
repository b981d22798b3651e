#include <unistd.h>

#include <iostream>
#include <memory>

#include "commands/command_line.hpp"
#include "commands/elementals/elementals.hpp"
#include "commands/sample/sample.hpp"
#include "core/machine.hpp"
#include "core/signals.hpp"

namespace quarkloom::commands {
namespace {

struct SampleArguments {
  std::string folder;
  Settings settings;
  std::optional<int> threads;
};

void add_settings(CLI::App& command, Settings& settings) {
  // Options take effect in the order in which they are added, so the others override this one.
  command.add_flag_callback(
      "--free", [&settings] { settings = free_field; },
      "The free field, with a strange quark and every source time");
  auto const add_number = [&](char const* name, int Settings::* member, std::string help) {
    help += " (default: " + std::to_string(settings.*member);
    if (free_field.*member != settings.*member) {
      help += "; free: " + std::to_string(free_field.*member);
    }
    add_integer(command, name, settings.*member, help + ")");
  };
  command.add_flag("--strange", settings.strange, "Add a strange quark");
  command.add_flag("--charm", settings.charm, "Add a charm quark");
  command.add_flag("--every-source", settings.every_source,
                   "Solve from every time slice, for diagrams in which quarks annihilate");
  command.add_flag("--currents", settings.currents,
                   "Add inserted lines, and three-point functions to the deck");
  add_number("--sources", &Settings::sources, "Source times in the deck, evenly spaced");
  add_number("--configs", &Settings::configs, "Number of configurations");
  add_number("--extent", &Settings::extent, "Sites along each axis of space");
  add_number("--nt", &Settings::nt, "Time slices");
  add_number("--vectors", &Settings::vectors, "Modes of the Laplacian");
  add_number("--max-p2", &Settings::max_p2, "Largest squared momentum of the elementals");
  command.add_flag("--gauge", settings.keeps_links, "Write the gauge fields too, as ILDG");
  add_number("--derivatives", &Settings::derivatives, "Of the mesons, up to 3; implies --gauge");
  add_number("--baryon-derivatives", &Settings::baryon_derivatives,
             "Of the baryons, up to 2; implies --gauge");
  add_number("--noises", &Settings::noises, "Also write the solutions of this many diluted noises");
  add_number("--seed", &Settings::seed, "Decides the ensemble");
}

void make_sample(std::string const& folder, Settings const& settings) {
  auto const compute = [&](auto const& eigenvectors, auto const& links, auto const& output) {
    make_elementals({.eigenvectors = eigenvectors,
                     .output = output,
                     .max_p2 = settings.max_p2,
                     .baryons = true,
                     .threads = settings.threads,
                     .gauge = links,
                     .stout = sample_smearing,
                     .derivatives = settings.derivatives,
                     .baryon_derivatives = settings.baryon_derivatives},
                    *comm::make_single_job());
  };
  handle_stop_signals(OnStopSignal::note);
  auto const deck = write_sample(folder, settings, compute, std::cerr, isatty(STDERR_FILENO) == 1);
  std::cout << "Wrote " << (settings.free ? "the free field" : "a quenched ensemble")
            << ", with the deck " << deck.string() << ".\n";
}
}  // namespace

void add_sample_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<SampleArguments>();
  CLI::App& command = *app.add_subcommand("sample", "Make a small quenched ensemble with its deck");
  command.add_option("folder", arguments->folder, "Where to write it")->required();
  add_settings(command, arguments->settings);
  add_threads(command, arguments->threads);
  add_example(command, "demo --configs 20");
  command.callback([&job, arguments] {
    arguments->settings.threads = arguments->threads.value_or(available_cores());
    if (job.rank() == 0) make_sample(arguments->folder, arguments->settings);
  });
}
}  // namespace quarkloom::commands
