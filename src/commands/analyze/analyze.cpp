#include "commands/analyze/analyze.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "analysis/scattering/samples.hpp"
#include "commands/analyze/report.hpp"
#include "commands/analyze/three_point.hpp"
#include "core/in_parallel.hpp"
#include "core/text.hpp"
#include "ensemble/gather.hpp"
#include "files/faults.hpp"
#include "plot/matrix_elements.hpp"
#include "plot/spectrum.hpp"
#include "results/samples.hpp"
#include "results/target.hpp"

namespace quarkloom::commands {
namespace {
namespace fs = std::filesystem;

void check_targets(AnalyzeOptions const& options) {
  Problems problems;
  if (!options.report.empty())
    results::check_target(options.report, results::FileKind::energies, true, "--report", problems);
  if (!options.samples.empty())
    results::check_target(options.samples, results::FileKind::samples, true, "--samples", problems);
  if (!options.samples.empty() && options.samples == options.report)
    problems.add({"--samples", "this is the name of the report too", "choose another"});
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

void draw(Findings const& findings, bool several, fs::path const& folder, std::ostream& warnings) {
  plot::Plotter plotter(warnings);
  std::set<std::string> taken;
  for (auto const& one : findings.named) {
    auto const own = several ? folder / folder_name(one.name, taken) : folder;
    for (auto const& figure : plot::figures_of(one, findings.scales)) plotter.draw(own, figure);
  }
  for (auto const& correlator : findings.matrix_elements) {
    auto const own = several ? folder / folder_name(correlator.name, taken) : folder;
    for (std::size_t k = 0; k < correlator.all.size(); ++k) {
      for (auto const& figure : plot::figures_of(correlator.all[k], k)) plotter.draw(own, figure);
    }
  }
  if (several) plotter.draw(folder, plot::spectrum_of(findings.named, findings.scales));
  plotter.draw(folder, plot::dispersion_of(findings.kinematics.dispersions));
}

struct Attempt {
  std::optional<plot::Analysed> analysed;
  std::vector<Problem> problems;
};
using Attempts = std::map<std::string, Attempt>;

/// Leaves out the names that have been tried. --operators applies only to those that are `named`.
void attempt_all(std::vector<std::string> const& names, std::vector<std::string> const& named,
                 ensemble::CorrelatorFiles const& files, analysis::Options method,
                 std::span<analysis::Single const> singles, Attempts& attempts) {
  std::vector<Attempts::iterator> open;
  for (auto const& name : names) {
    if (auto const [entry, is_new] = attempts.try_emplace(name); is_new) open.push_back(entry);
  }
  // Whole correlators keep threads busier than the parts of one do.
  int threads = 1;
  if (method.threads > 0 && std::ssize(open) / 2 >= method.threads)
    std::swap(threads, method.threads);
  in_parallel(threads, open.size(), [&](std::size_t k) {
    auto& [name, attempt] = *open[k];
    analysis::Data data;
    try {
      data = files.load(name, std::ranges::count(named, name) == 0
                                  ? std::optional(std::vector<std::string>{})
                                  : std::nullopt);
      attempt.analysed = {name, data.configs, analysis::analyze(data, method, singles)};
    } catch (analysis::NoEnergy const& error) {
      attempt = {plot::Analysed{name, data.configs, error.results()}, error.problems()};
    } catch (InputError const& error) {
      attempt.problems = error.problems();
    }
  });
}

std::vector<analysis::Single> singles_in(Attempts const& attempts) {
  std::vector<analysis::Single> singles;
  for (auto const& [name, attempt] : attempts) {
    if (attempt.analysed && attempt.analysed->results.single)
      singles.push_back(*attempt.analysed->results.single);
  }
  return singles;
}

Findings find_all(std::vector<std::string> const& names, ensemble::CorrelatorFiles const& files,
                  AnalyzeOptions const& options, Problems& problems) {
  Attempts attempts;
  attempt_all(files.singles_for(names), names, files, options.method, {}, attempts);
  attempt_all(names, names, files, options.method, singles_in(attempts), attempts);
  Findings findings{.singles = singles_in(attempts), .scales = options.scales};
  findings.kinematics = analysis::kinematics_of(findings.singles, options.scales);
  for (auto& [name, attempt] : attempts) {
    if (attempt.analysed)
      analysis::add_centre_of_mass(findings.kinematics, attempt.analysed->results);
  }
  for (auto const& name : names) {
    auto entry = attempts.extract(name);
    if (!entry) continue;
    for (auto& problem : entry.mapped().problems) problems.add(std::move(problem));
    if (auto& analysed = entry.mapped().analysed) findings.named.push_back(std::move(*analysed));
  }
  for (auto& [name, attempt] : attempts) {
    if (attempt.analysed) findings.needed.push_back(std::move(*attempt.analysed));
  }
  return findings;
}

results::LevelSamples samples_of(analysis::MatrixElements const& correlator,
                                 analysis::Sampler const& sampler) {
  results::LevelSamples group{correlator.name};
  auto& rows = group.tables["matrix_elements"];
  for (auto const& element : correlator.all) {
    auto const values = sampler.sample(element.observable, element.chain);
    rows.resize(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) rows[k].push_back(values[k]);
    group.elements.push_back(name_of(element));
    group.upper_bounds.push_back(element.has_upper_bound ? 1 : 0);
  }
  return group;
}

void write_samples(Findings const& findings, AnalyzeOptions const& options) {
  std::vector<plot::Analysed const*> all;
  int bin_size = 1;
  for (auto const* list : {&findings.named, &findings.needed}) {
    for (auto const& one : *list) {
      if (one.results.fit.empty()) continue;
      all.push_back(&one);
      bin_size = std::max(bin_size, one.results.chain.bin_size);
      if (one.configs == all.front()->configs) continue;
      throw InputError({"--samples",
                        fmt::format("{} and {} have different samples, and so no common resamples",
                                    printable(all.front()->name), printable(one.name)),
                        "analyse them apart, with --correlator"});
    }
  }
  if (all.empty()) return;
  analysis::Sampler const sampler(all.front()->configs.size(), bin_size, options.method,
                                  findings.singles, findings.kinematics);
  std::vector<results::LevelSamples> groups;
  for (auto const* one : all) {
    auto [energies, shifts, centre_of_mass] = sampler.of(one->results);
    auto& group = groups.emplace_back(results::LevelSamples{
        one->name,
        {{"energies", energies}, {"shifts", shifts}, {"centre_of_mass", centre_of_mass}},
        {},
        one->results.momentum});
    for (auto const& level : one->results.fit)
      group.upper_bounds.push_back(level.is_upper_bound ? 1 : 0);
  }
  for (auto const& correlator : findings.matrix_elements)
    groups.push_back(samples_of(correlator, sampler));
  results::write_samples(
      options.samples, groups,
      options.method.resampling == analysis::Resampling::bootstrap ? "bootstrap" : "jackknife",
      bin_size);
}
}  // namespace

void analyze(AnalyzeOptions options, std::ostream& out, std::ostream& warnings) {
  auto& input = options.input;
  input.files = ensemble::with_folders_opened(input.files);
  check_targets(options);
  options.scales.check();
  ensemble::CorrelatorFiles const files(input, options.correlators);
  auto names = options.correlators;
  auto three_point = files.three_point_names();
  if (!names.empty() && input.three_point.empty())
    std::erase_if(three_point,
                  [&](auto const& name) { return std::ranges::count(names, name) == 0; });
  if (names.empty() && input.three_point.empty()) names = files.names();
  std::erase_if(names, [&](auto const& name) { return std::ranges::count(three_point, name) > 0; });
  bool const several = names.size() + three_point.size() > 1;

  Problems problems;
  auto findings = find_all(names, files, options, problems);
  find_matrix_elements(three_point, files, options, findings, problems);
  if (!findings.named.empty() || !findings.matrix_elements.empty()) {
    out << summarise(findings, several) << std::flush;
    results::write_side_file(options.report, results::FileKind::energies,
                             to_json(findings, several));
    if (!options.samples.empty()) problems.collect([&] { write_samples(findings, options); });
    if (!options.plots.empty()) {
      draw(findings, several, options.plots, warnings);
      out << fmt::format("The plots are in {}.\n", options.plots.string());
    }
  }
  problems.throw_if_any();
}
}  // namespace quarkloom::commands
