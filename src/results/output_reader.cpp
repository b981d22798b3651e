#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "formats/own_layout.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/metadata.hpp"
#include "results/operator_records.hpp"
#include "results/output.hpp"

namespace quarkloom::results {
namespace {
namespace fs = std::filesystem;
using hdf5::Handle;

[[noreturn]] void refuse_output(fs::path const& path, std::string const& cause) {
  throw InputError(
      Problem{path.string(), cause, "name an unaltered file that `quarkloom run` wrote"});
}

void read_one_points(Handle const& file, fs::path const& path, Output& output) {
  auto const read = [&](std::string const& name, std::vector<std::size_t> const& shape) {
    if (!hdf5::exists(file, name)) return std::vector<Complex>();
    auto const values = hdf5::ComplexDataset::open(file, path, name);
    values.require_shape(values.shape() == shape, describe_shape(shape) + " of its labels");
    return values.read_all();
  };
  std::size_t const sources = output.source_times.size();
  for (auto& op : output.operators) {
    if (!op.traits.vacuum) continue;
    op.at_sink = read("/one_point/" + op.name + "/sink", {sources, output.separations.size()});
    op.at_source = read("/one_point/" + op.name + "/source", {sources});
  }
}

provenance::Fingerprints read_fingerprints(Handle const& file, fs::path const& path) {
  auto const texts = hdf5::read_strings(file, "/fingerprints");
  auto fingerprints =
      texts.size() == 1 ? provenance::fingerprints_from_json(texts[0]) : std::nullopt;
  if (!fingerprints) refuse_output(path, "/fingerprints is malformed");
  return std::move(*fingerprints);
}

CorrelatorRecord read_correlator(Handle const& file, fs::path const& path, std::string const& name,
                                 Output const& output) {
  std::string const group = "/correlators/" + name;
  auto correlator = read_correlator_labels(file, group, name);
  auto shape = correlator.shape(output.separations);
  shape.insert(shape.begin(), output.source_times.size());
  auto const read = [&](std::string const& dataset) {
    auto const values = hdf5::ComplexDataset::open(file, path, group + dataset);
    values.require_shape(values.shape() == shape, describe_shape(shape) + " of its labels");
    return values.read_all();
  };
  correlator.per_source = read("/per_source");
  for (auto& [label, values] : correlator.diagrams) values = read("/diagrams/" + label);
  return correlator;
}
}  // namespace

Output read_output(fs::path const& path) {
  Handle const file = hdf5::open_file(path);
  return hdf5::reading(path.string(), [&] {
    if (hdf5::string_attribute(file, "format") != formats::output_format.name) {
      refuse_output(path,
                    fmt::format("the attribute format is not {}", formats::output_format.name));
    }
    formats::check_version(file, path, formats::output_format);
    auto const version = hdf5::string_attribute(file, "program_version");
    auto const config = hdf5::integer_attribute(file, "config");
    auto const vectors = hdf5::integer_attribute(file, "vectors");
    auto const deck = hdf5::read_strings(file, "/deck");
    if (!version || !config || !vectors || deck.size() != 1) {
      refuse_output(path,
                    "one of program_version, config, vectors and /deck is missing or malformed");
    }
    auto const inputs = hdf5::read_strings(file, "/inputs");
    Output output{.program_version = *version,
                  .deck_text = deck[0],
                  .config = {*config, hdf5::string_attribute(file, "stream").value_or("")},
                  .inputs = {inputs.begin(), inputs.end()}};
    output.geometry = {formats::read_nt(file, path), *vectors, formats::read_boundary(file, path)};
    output.source_times = hdf5::read_integers(file, "/source_times");
    if (hdf5::exists(file, "/source_directions")) {
      auto const directions = hdf5::read_integers(file, "/source_directions");
      output.backward_sources = static_cast<int>(std::ranges::count(directions, -1));
      if (directions.size() != output.source_times.size() ||
          directions != directions_of(directions.size(), output.backward_sources))
        refuse_output(path, "/source_directions is malformed");
    }
    output.separations = hdf5::read_integers(file, "/separations");
    output.format_version = hdf5::integer_attribute(file, "format_version").value_or(1);
    output.operators = read_operators(file, "/operators", output.format_version > 1);
    read_one_points(file, path, output);
    std::vector<std::vector<Complex>> means;
    for (auto const& name : hdf5::read_strings(file, "/correlator_names")) {
      auto const& read = output.correlators.emplace_back(read_correlator(file, path, name, output));
      auto const mean = hdf5::ComplexDataset::open(file, path, "/correlators/" + name + "/mean");
      auto const shape = read.shape(output.separations);
      mean.require_shape(mean.shape() == shape, describe_shape(shape) + " of its labels");
      means.push_back(mean.read_all());
    }
    output.identity = read_identity(file, "/identity");
    if (output.format_version >= 3) {
      output.fingerprints = read_fingerprints(file, path);
      for (auto const& folder : hdf5::read_strings(file, "/deck_folder"))
        output.deck_folder = folder;
    }
    if (hdf5::string_attribute(file, "checksum") != checksum_of(output, means)) {
      refuse_output(path, "its content does not match its checksum");
    }
    return output;
  });
}
}  // namespace quarkloom::results
