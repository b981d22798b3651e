#include "driver/analyze.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <set>

#include "driver/analysis_report.hpp"
#include "driver/analysis_summary.hpp"
#include "driver/gather.hpp"
#include "driver/report.hpp"
#include "io/faults.hpp"
#include "io/output.hpp"
#include "plot/figures.hpp"

namespace quarkloom::driver {
namespace {
namespace fs = std::filesystem;

/// Whether a file holds something that is not a JSON object, and so no earlier report.
bool holds_other_data(fs::path const& path) {
  std::error_code ignored;
  // A job's log is appended to, not replaced.
  for (auto const* stream : {"/dev/stdout", "/dev/stderr"}) {
    if (fs::equivalent(path, stream, ignored)) return false;
  }
  char first = '{';
  std::ifstream(path) >> first;
  return first != '{';
}

void check_targets(AnalyzeOptions const& options) {
  Problems problems;
  std::error_code ignored;
  if (!options.report.empty() && !fs::is_other(options.report, ignored)) {
    io::check_output(options.report, true, "--report", problems);
    // `--report out/*.h5` would make the first output the report.
    if (options.report.extension() == ".h5" ||
        std::ranges::any_of(options.input.files, [&](auto const& file) {
          return fs::equivalent(file, options.report, ignored);
        })) {
      problems.add({"--report", options.report.string() + " is an input, or is named like one",
                    "choose a name such as report.json"});
    } else if (holds_other_data(options.report)) {
      problems.add({"--report", options.report.string() + " exists, and is not a report",
                    "choose a name such as report.json, or remove that file"});
    }
  }
  if (!options.plots.empty())
    io::check_output(options.plots / "style.gp", true, "--plots", problems);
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
  input.files = with_folders_opened(input.files);
  check_targets(options);
  CorrelatorFiles files(input, options.correlators);
  auto const& names = options.correlators.empty() ? files.names() : options.correlators;
  bool const several = names.size() > 1;

  Problems problems;
  std::vector<plot::Analysed> all;
  for (auto const& name : names) {
    io::collect(problems, [&] {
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
    write_text(options.report, several ? to_json(all) : to_json(all.front()));
    if (!options.plots.empty()) {
      draw(all, several, options.plots, warnings);
      out << fmt::format("The plots are in {}.\n", options.plots.string());
    }
  }
  problems.throw_if_any();
}
}  // namespace quarkloom::driver
