#include "commands/analyze/analyze.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "commands/analyze/report.hpp"
#include "ensemble/gather.hpp"
#include "files/faults.hpp"
#include "plot/figures.hpp"
#include "results/target.hpp"

namespace quarkloom::commands {
namespace {
namespace fs = std::filesystem;

void check_targets(AnalyzeOptions const& options) {
  Problems problems;
  if (!options.report.empty())
    results::check_target(options.report, results::FileKind::energies, true, "--report", problems);
  if (!options.plots.empty())
    results::check_target(options.plots / "spectrum.svg", results::FileKind::plot, true, "--plots",
                          problems);
  problems.throw_if_any();
}

/// A correlator's name may hold anything.
std::string folder_name(std::string name, std::set<std::string>& taken) {
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  name.resize(std::clamp<std::size_t>(name.size(), 1, 100), '_');
  std::string unique = name;
  for (int k = 2; !taken.insert(unique).second; ++k) unique = fmt::format("{}-{}", name, k);
  return unique;
}

void draw(std::vector<plot::Analysed> const& all, bool several, fs::path const& folder,
          std::ostream& warnings) {
  plot::Plotter plotter(warnings);
  std::set<std::string> taken;
  for (auto const& one : all) {
    auto const own = several ? folder / folder_name(one.name, taken) : folder;
    for (auto const& figure : plot::figures_of(one)) plotter.draw(own, figure);
  }
  if (several) plotter.draw(folder, plot::spectrum_of(all));
}
}  // namespace

void analyze(AnalyzeOptions options, std::ostream& out, std::ostream& warnings) {
  auto& input = options.input;
  input.files = ensemble::with_folders_opened(input.files);
  check_targets(options);
  ensemble::CorrelatorFiles files(input, options.correlators);
  auto const& names = options.correlators.empty() ? files.names() : options.correlators;
  bool const several = names.size() > 1;

  Problems problems;
  std::vector<plot::Analysed> all;
  for (auto const& name : names) {
    problems.collect([&] {
      auto const data = files.load(name);
      try {
        all.push_back({name, data.configs, analysis::analyze(data, options.method)});
      } catch (analysis::Drowned const& error) {
        all.push_back({name, data.configs, error.results()});
        problems.add(error);
      }
      out << summarise(all.back()) << std::flush;
    });
  }
  if (!all.empty()) {
    if (several) out << tabulate(all);
    results::write_side_file(options.report, results::FileKind::energies,
                             several ? to_json(all) : to_json(all.front()));
    if (!options.plots.empty()) {
      draw(all, several, options.plots, warnings);
      out << fmt::format("The plots are in {}.\n", options.plots.string());
    }
  }
  problems.throw_if_any();
}
}  // namespace quarkloom::commands
