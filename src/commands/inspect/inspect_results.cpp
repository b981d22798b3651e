#include "commands/inspect/inspect_results.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "formats/own_layout.hpp"
#include "formats/stores.hpp"
#include "hdf5/metadata.hpp"
#include "results/ensemble.hpp"
#include "results/operator_records.hpp"

namespace quarkloom::commands {
namespace {
namespace fs = std::filesystem;

std::string describe_lattice(physics::Geometry const& geometry) {
  return formats::field("nt", geometry.nt) +
         formats::field("time boundary", name_of(geometry.boundary)) +
         formats::field("vectors", geometry.vectors);
}

std::string describe_axes(results::ThreePointAxes const& axes) {
  auto const& [kind, times] = axes.insertions;
  return formats::field("", fmt::format("currents{}: {}", axes.is_connected ? ", connected" : "",
                                        list_words(axes.currents))) +
         formats::field(
             "",
             fmt::format("separations: {}; insertions: {}", list_integers(axes.separations),
                         kind == physics::Insertions::Kind::listed ? list_integers(times)
                                                                   : std::string(name_of(kind))));
}

/// A title for each run of values over the separations.
std::vector<std::string> titles_of(results::CorrelatorRecord const& correlator) {
  std::vector<std::string> endings;
  if (auto const& axes = correlator.three_point) {
    bool const is_summed = axes->insertions.kind == physics::Insertions::Kind::summed;
    for (auto const& current : axes->currents) {
      for (int const time : axes->insertions.times)
        endings.push_back(fmt::format(", current {} at {}", current,
                                      is_summed ? "all times" : std::to_string(time)));
    }
  } else {
    endings.emplace_back();
  }
  std::vector<std::string> titles;
  for (auto const& sink : correlator.sinks) {
    for (auto const& source : correlator.sources) {
      for (auto const& ending : endings)
        titles.push_back(
            fmt::format("{}: sink {}, source {}{}", correlator.name, sink, source, ending));
    }
  }
  return titles;
}

std::string describe_correlators(results::Ensemble const& ensemble, bool has_traits) {
  std::string text = formats::field("separations", list_integers(ensemble.separations));
  for (auto const& correlator : ensemble.correlators) {
    auto const& [name, sinks, sources, values, matrices, lacks_one_points, by_diagram, diagrams,
                 axes] = correlator;
    std::string const operators =
        sinks == sources
            ? list_words(sinks)
            : fmt::format("sink {}; source {}", list_words(sinks), list_words(sources));
    text += formats::field("correlator", fmt::format("{}, {} x {}: {}", printable(name),
                                                     sinks.size(), sources.size(), operators));
    if (matrices > 1) text += formats::field("", fmt::format("the mean of {} matrices", matrices));
    std::vector<std::string> labels;
    labels.reserve(diagrams.size());
    for (auto const& [label, none] : diagrams) labels.push_back(label);
    if (by_diagram) text += formats::field("", "diagrams: " + list_words(labels));
    if (axes) text += describe_axes(*axes);
    if (!has_traits || axes) continue;
    text += formats::field("", describe(results::time_dependence(correlator, ensemble.operators,
                                                                 ensemble.geometry.boundary)));
  }
  std::vector<std::string> names;
  for (auto const& op : ensemble.operators) {
    if (op.traits.vacuum) names.push_back(op.name);
  }
  return names.empty() ? text : text + formats::field("one-point", list_words(names));
}

/// `over` says what the means are taken over.
void print_means(results::Ensemble const& ensemble, std::string_view over, std::ostream& out) {
  // Prints value(member, k) for the k-th of `times`, unless it was not computed.
  auto const table = [&](std::string const& title, std::vector<int> const& times, auto value) {
    std::string rows;
    for (std::size_t k = 0; k < times.size(); ++k) {
      Complex mean;
      for (auto const& member : ensemble.members)
        mean += value(member, k) / static_cast<double>(ensemble.members.size());
      if (std::isnan(mean.real())) return;
      rows += fmt::format("{:>6} {:>17.9e} {:>17.9e}\n", times[k], mean.real(), mean.imag());
    }
    out << fmt::format("\n{}, mean over {}\n{:>6} {:>17} {:>17}\n{}", printable(title), over, "dt",
                       "real", "imaginary", rows);
  };
  auto const& times = ensemble.separations;
  for (std::size_t which = 0; which < ensemble.correlators.size(); ++which) {
    auto const& correlator = ensemble.correlators[which];
    std::size_t start = 0;
    auto const own = correlator.separations(times);
    for (auto const& title : titles_of(correlator)) {
      table(title, own, [&](results::Member const& member, auto k) {
        return member.correlators[which][start + k];
      });
      start += own.size();
    }
  }
  for (std::size_t op = 0; op < ensemble.operators.size(); ++op) {
    if (!ensemble.operators[op].traits.vacuum) continue;
    auto const& name = ensemble.operators[op].name;
    table(fmt::format("<{}> at the sink", name), times, [&](results::Member const& member, auto k) {
      return member.at_sink[op * times.size() + k];
    });
    table(fmt::format("<{}^dagger> at the source", name), {0},
          [&](results::Member const& member, auto) { return member.at_source[op]; });
  }
}

void inspect_output(fs::path const& path, std::ostream& out, bool values) {
  results::Output const output = results::read_output(path);
  results::Ensemble const means = results::ensemble_of(output);
  out << fmt::format("{}: correlators\n", printable(path.string()))
      << formats::field("written by", "quarkloom " + printable(output.program_version))
      << formats::field("format version", output.format_version)
      << formats::field("configuration", name_of(output.config));
  for (auto const& input : output.inputs) out << formats::field("input", printable(input.string()));
  auto const& times = output.source_times;
  auto const first_backward = times.end() - output.backward_sources;
  out << describe_lattice(output.geometry);
  if (first_backward != times.begin())
    out << formats::field("source times", list_integers({times.begin(), first_backward}));
  if (first_backward != times.end())
    out << formats::field("backward from", list_integers({first_backward, times.end()}));
  for (auto const& [key, value] : output.identity) {
    if (key.aspect != provenance::Aspect::noises) continue;
    auto const dilution = output.identity.find({provenance::Aspect::dilution, key.subject});
    out << formats::field(
        "noises",
        printable(fmt::format("{}: {}; {}", key.subject, value,
                              dilution != output.identity.end() ? dilution->second : "")));
  }
  out << describe_correlators(means, output.format_version > 1);
  if (values) print_means(means, "source times", out);
}

void inspect_ensemble(fs::path const& path, std::ostream& out, bool values) {
  results::Ensemble const ensemble = results::read_ensemble(path);
  auto const configs = ensemble.configs();
  std::set<std::string> versions;
  for (auto const& member : ensemble.members) versions.insert(member.program_version);
  out << fmt::format("{}: ensemble\n", printable(path.string()));
  for (auto const& version : versions)
    out << formats::field("computed by", "quarkloom " + printable(version));
  out << formats::field("configurations",
                        fmt::format("{}: {}", configs.size(), list_configs(configs)))
      << (ensemble.members.front().weight ? formats::field("reweighted", "yes") : "")
      << describe_lattice(ensemble.geometry) << describe_correlators(ensemble, true);
  if (values) print_means(results::reweighted(ensemble), "configurations and source times", out);
}
}  // namespace

bool inspect_results(hdf5::Handle const& file, fs::path const& path, std::ostream& out,
                     bool values) {
  return hdf5::reading(path.string(), [&] {
    auto const format = hdf5::string_attribute(file, "format");
    if (format == formats::ensemble_format.name) {
      inspect_ensemble(path, out, values);
    } else if (format == formats::hadrons_correlator_format.name) {
      formats::check_version(file, path, formats::hadrons_correlator_format);
      out << fmt::format("{}: correlators for the Hadrons reader of pyerrors\n",
                         printable(path.string()))
          << formats::field("entries", hdf5::children(file, "/meson").size());
    } else if (hdf5::exists(file, "/correlators")) {
      inspect_output(path, out, values);
    } else {
      return false;
    }
    return true;
  });
}
}  // namespace quarkloom::commands
