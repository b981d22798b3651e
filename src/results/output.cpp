#include "results/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/digest.hpp"
#include "formats/own_layout.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/image.hpp"
#include "hdf5/metadata.hpp"
#include "results/operator_records.hpp"

namespace quarkloom::results {
namespace {
namespace fs = std::filesystem;
using hdf5::Handle;

void write_provenance(Handle const& file, Output const& output) {
  formats::write_format(file, formats::output_format);
  hdf5::write_fixed_attribute(file, "program_version", output.program_version);
  hdf5::write_attribute(file, "config", output.config.number);
  if (!output.config.stream.empty())
    hdf5::write_fixed_attribute(file, "stream", output.config.stream);
  hdf5::write_attribute(file, "nt", output.geometry.nt);
  hdf5::write_attribute(file, "vectors", output.geometry.vectors);
  hdf5::write_fixed_attribute(file, "time_boundary", name_of(output.geometry.boundary));
  // Whatever grows with the deck is a dataset, because an attribute holds at most 64 KiB.
  hdf5::write_text(file, "/deck", output.deck_text);
  hdf5::write_text(file, "/deck_folder", output.deck_folder);
  hdf5::write_list(file, "/inputs",
                   std::vector<std::string>(output.inputs.begin(), output.inputs.end()));
  hdf5::write_list(file, "/source_times", output.source_times);
  hdf5::write_list(file, "/source_directions",
                   directions_of(output.source_times.size(), output.backward_sources));
  hdf5::write_list(file, "/separations", output.separations);
  write_identity(file, "/identity", output.identity);
  hdf5::write_text(file, "/fingerprints", provenance::to_json(output.fingerprints));
}

void write_one_points(Handle const& file, OperatorRecord const& op, Output const& output) {
  std::string const group = "/one_point/" + op.name;
  std::size_t const sources = output.source_times.size();
  if (!op.at_sink.empty()) {
    hdf5::write_complex(file, group + "/sink", op.at_sink, {sources, output.separations.size()},
                        {"source_time", "separation"});
  }
  if (!op.at_source.empty())
    hdf5::write_complex(file, group + "/source", op.at_source, {sources}, {"source_time"});
}

void write_correlator(Handle const& file, CorrelatorRecord const& correlator,
                      Output const& output) {
  std::string const group = "/correlators/" + correlator.name;
  auto shape = correlator.shape(output.separations);
  shape.insert(shape.begin(), output.source_times.size());
  std::vector<std::string> axes{"source_time", "sink_operator", "source_operator", "separation"};
  if (correlator.three_point) axes.insert(axes.end() - 1, {"current", "insertion_time"});
  hdf5::write_complex(file, group + "/per_source", correlator.per_source, shape, axes);
  hdf5::write_complex(file, group + "/mean", mean_over_sources(correlator.per_source, shape[0]),
                      {shape.begin() + 1, shape.end()}, {axes.begin() + 1, axes.end()});
  for (auto const& [label, values] : correlator.diagrams)
    hdf5::write_complex(file, (group + "/diagrams/").append(label), values, shape, axes);
  write_correlator_labels(file, group, correlator);
  write_time_dependence(file, group,
                        time_dependence(correlator, output.operators, output.geometry.boundary));
}

void require_finite(fs::path const& path, CorrelatorRecord const& correlator) {
  auto const finite = [](Complex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); };
  if (std::ranges::all_of(correlator.per_source, finite)) return;
  throw InputError(Problem{
      path.string(),
      fmt::format("correlator {} holds a NaN or an infinity, so nothing was written",
                  correlator.name),
      "the products overflow: check the scale of the inputs and of the operators' coefficients"});
}
}  // namespace

std::vector<std::size_t> CorrelatorRecord::shape(std::vector<int> const& of_output) const {
  if (!three_point) return {sinks.size(), sources.size(), of_output.size()};
  return {sinks.size(), sources.size(), three_point->currents.size(),
          three_point->insertions.times.size(), three_point->separations.size()};
}

TimeDependence time_dependence(CorrelatorRecord const& correlator,
                               std::vector<OperatorRecord> const& operators,
                               physics::Boundary boundary) {
  if (boundary == physics::Boundary::open) return {};
  TimeDependence dependence{Backward::meson};
  for (auto const& op : operators) {
    if (std::ranges::count(correlator.sinks, op.name) +
            std::ranges::count(correlator.sources, op.name) ==
        0)
      continue;
    if (op.traits.time_reversal == 0) {
      dependence.backward =
          std::max(dependence.backward, op.traits.baryonic ? Backward::baryon : Backward::mixed);
    }
    dependence.thermal = std::max(dependence.thermal, op.traits.thermal);
  }
  return dependence;
}

std::size_t index_of(std::vector<OperatorRecord> const& operators, std::string const& name) {
  auto const at = std::ranges::find(operators, name, &OperatorRecord::name);
  if (at == operators.end()) throw std::out_of_range("a correlator names an unknown operator");
  return at - operators.begin();
}

std::vector<int> directions_of(std::size_t sources, int backward) {
  std::vector directions(sources - backward, 1);
  directions.resize(sources, -1);
  return directions;
}

std::vector<Complex> mean_over_sources(std::vector<Complex> const& per_source,
                                       std::size_t source_times) {
  if (source_times == 0) return {};
  std::vector<Complex> mean(per_source.size() / source_times);
  for (std::size_t t0 = 0; t0 < source_times; ++t0) {
    for (std::size_t k = 0; k < mean.size(); ++k) {
      // Dividing first keeps the mean of finite values finite.
      mean[k] += per_source[t0 * mean.size() + k] / static_cast<double>(source_times);
    }
  }
  return mean;
}

std::string checksum_of(Output const& output, std::vector<std::vector<Complex>> const& means) {
  Digest digest;
  auto const add_all = [&](auto const& list) {
    digest << std::ssize(list);
    for (auto const& each : list) digest << each;
  };
  auto const& [nt, vectors, boundary] = output.geometry;
  digest << output.program_version << output.deck_text << output.config.number << nt << vectors
         << name_of(boundary);
  add_all(std::vector<std::string>(output.inputs.begin(), output.inputs.end()));
  add_all(output.source_times);
  add_all(output.separations);
  for (auto const& [name, value] : provenance::stored(output.identity)) digest << name << value;
  for (auto const& op : output.operators) {
    digest << op.name << op.definition << op.fermionic;
    add_all(op.hadron_content);
    if (output.format_version == 1) continue;
    add_traits(digest, op.traits);
    digest << op.at_sink << op.at_source;
  }
  for (auto const& correlator : output.correlators) {
    digest << correlator.name << correlator.per_source;
    add_correlator_labels(digest, correlator);
    for (auto const& [label, values] : correlator.diagrams) digest << values;
  }
  if (!output.config.stream.empty() || output.backward_sources > 0)
    digest << output.config.stream << output.backward_sources;
  add_all(means);
  if (output.format_version >= 3)
    digest << provenance::to_json(output.fingerprints) << output.deck_folder;
  return digest.hex();
}

void write_output(fs::path const& path, Output const& output, bool overwrite) {
  if (output.format_version != formats::output_format.version)
    throw std::invalid_argument("only the newest version of an output can be written");
  std::vector<std::string> names;
  std::vector<std::vector<Complex>> means;
  for (auto const& correlator : output.correlators) {
    require_finite(path, correlator);
    means.push_back(mean_over_sources(correlator.per_source, output.source_times.size()));
    names.push_back(correlator.name);
  }
  hdf5::write_file(path, overwrite, [&](Handle const& file) {
    write_provenance(file, output);
    hdf5::write_fixed_attribute(file, "checksum", checksum_of(output, means));
    write_operators(file, "/operators", output.operators);
    for (auto const& op : output.operators) write_one_points(file, op, output);
    hdf5::write_list(file, "/correlator_names", names);  // a group does not keep the deck's order
    for (auto const& correlator : output.correlators) write_correlator(file, correlator, output);
  });
}
}  // namespace quarkloom::results
