#include <iostream>
#include <memory>

#include "commands/analyze/analyze.hpp"
#include "commands/command_line.hpp"
#include "core/machine.hpp"

namespace quarkloom::commands {
namespace {
struct AnalyzeArguments {
  AnalyzeOptions options;
  std::vector<std::string> files, tables;
  std::optional<study::Selection> exclude;
  std::optional<int> threads;
  std::string resampling = "bootstrap";
  bool keep_vacuum = false, no_lanczos = false;
};

void add_input_options(CLI::App& command, AnalyzeArguments& arguments) {
  auto& options = arguments.options;
  command
      .add_option("files", arguments.files,
                  "Outputs of run, their folder, an ensemble, a gvar data set or a table")
      ->required();
  command
      .add_option("--correlator", options.correlators,
                  "Its name, or a key with {sink} and {source}; may be repeated (default: all)")
      ->allow_extra_args(false)
      ->type_name("NAME");
  command.add_option("--operators", options.input.operators, "The rows and columns of the matrix")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  add_integer(command, "--period", options.input.period,
              "A data set's meson propagates backward, with this period");
  add_integer(command, "--hadrons", options.input.hadrons,
              "A data set's states hold this many hadrons; several have thermal terms");
  command
      .add_option("--backward", options.input.backward,
                  "A data set's backward part is even, odd or other, as a baryon's; or even or odd "
                  "for each operator (default: from the data)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  add_integer(command, "--label-columns", options.input.label_columns,
              "Text is a table without keys, and its values start after this many columns");
  add_integer(command, "--first-time", options.input.first_time,
              "The separation of a data set's first column (default: 0)");
  command
      .add_option("--three-point", options.input.three_point,
                  "A data set's three-point function: its keys, with {T} for the separation, or "
                  "one key of a sum")
      ->type_name("KEY");
  command.add_option("--sink", options.input.sink, "The key of the two-point function at its sink")
      ->type_name("KEY");
  command
      .add_option("--source", options.input.source,
                  "Likewise at its source, from which the current's time counts")
      ->type_name("KEY");
  command
      .add_option("--divide-by", options.divisor,
                  "Divide the matrix elements by that of this current too")
      ->type_name("CURRENT");
  add_parsed(command, "--exclude", arguments.exclude, study::parse_selection,
             "write numbers and ranges, such as 1040, 1000:1100 or r0/17",
             "Leave these configurations out")
      ->type_name("LIST");
  add_weights(command, options.input.weights);
  add_file(command, "--report", options.report, "Write all results as JSON");
  add_file(command, "--samples", options.samples,
           "Write the energies and shifts in each resample, as HDF5");
  add_file(command, "--plots", options.plots,
           "Write plots and their gnuplot scripts into this folder");
  command.get_option("--plots")->type_name("DIR");
  command
      .add_option("--table", arguments.tables,
                  "The table of a channel's own hadrons; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
  add_integer(command, "--extent", options.scales.extent,
              "The box's length in sites, which fixes the momenta");
  command.add_option("--anisotropy", options.scales.anisotropy,
                     "The spatial lattice spacing over the temporal one");
  command.add_option("--spacing", options.scales.spacing,
                     "The temporal lattice spacing in fm, for energies in MeV");
}

void add_method_options(CLI::App& command, AnalyzeArguments& arguments) {
  auto& method = arguments.options.method;
  command.option_defaults()->group("Choices that are otherwise made from the data");
  add_integer(command, "--t-min", method.t_min, "The first separation to use");
  add_integer(command, "--t-max", method.t_max, "The last separation to use");
  add_integer(command, "--fit-start", method.fit_start, "Fit one window, from this separation");
  add_integer(command, "--exponentials", method.exponentials, "Fit this many, and no other number");
  command.add_option("--svd-cut", method.svd_cut,
                     "A floor on the correlation matrix's eigenvalues, over the largest");
  add_integer(command, "--t0", method.reference_time, "The GEVP's reference time");
  add_integer(command, "--td", method.diagonalization_time, "Where the GEVP's vectors are taken");
  add_integer(command, "--states", method.states, "The most levels to keep in the GEVP");
  add_integer(command, "--bin-size", method.bin_size, "Configurations in a bin");
  command.option_defaults()->group("Other choices");
  command.add_option("--resampling", arguments.resampling, "(default: bootstrap)")
      ->check(CLI::IsMember({"bootstrap", "jackknife"}));
  add_integer(command, "--resamples", method.resamples,
              "Of the bootstrap (default: " + std::to_string(method.resamples) + ")");
  add_integer(command, "--seed", method.seed, "Of the bootstrap (default: 1)");
  command
      .add_option("--flag-threshold", method.flag_threshold,
                  "For exceptional configurations, in robust standard deviations")
      ->capture_default_str();
  command.add_flag("--no-vacuum-subtraction", arguments.keep_vacuum, "Keep the vacuum term");
  command.add_flag("--no-lanczos", arguments.no_lanczos, "Leave that method out");
  add_threads(command, arguments.threads);
}
}  // namespace

void add_analyze_command(CLI::App& app, comm::Job& job) {
  auto const arguments = std::make_shared<AnalyzeArguments>();
  CLI::App& command = *app.add_subcommand(
      "analyze", "Extract energies and matrix elements from an ensemble of correlators");
  add_input_options(command, *arguments);
  add_method_options(command, *arguments);
  add_example(command, "ensemble.h5 --correlator pion --plots plots");
  command.callback([&job, arguments] {
    if (job.rank() != 0) return;
    auto& options = arguments->options;
    auto& method = options.method;
    options.input.files.assign(arguments->files.begin(), arguments->files.end());
    options.input.tables.assign(arguments->tables.begin(), arguments->tables.end());
    options.input.exclude = arguments->exclude.value_or(study::Selection{});
    options.input.subtract_vacuum = method.subtract_vacuum = !arguments->keep_vacuum;
    if (arguments->resampling == "jackknife") method.resampling = analysis::Resampling::jackknife;
    method.lanczos = !arguments->no_lanczos;
    method.threads = arguments->threads.value_or(available_cores());
    analyze(options, std::cout, std::cerr);
  });
}
}  // namespace quarkloom::commands
