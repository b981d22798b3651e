#include "results/operator_records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "hdf5/metadata.hpp"

namespace quarkloom::results {
namespace {
using hdf5::Handle;
using physics::name_of;

// In the order of the enumerators.
constexpr std::array backward_names{"none", "meson", "mixed", "baryon"};
constexpr std::array thermal_names{"none", "constant", "time-dependent"};

std::string name_of(Backward backward) {
  return backward_names.at(static_cast<std::size_t>(backward));
}

std::string name_of(physics::Thermal thermal) {
  return thermal_names.at(static_cast<std::size_t>(thermal));
}

physics::Thermal thermal_named(std::string const& name) {
  auto const* const at = std::ranges::find(thermal_names, name);
  if (at == thermal_names.end()) throw hdf5::Error("an operator has an unknown thermal term");
  return static_cast<physics::Thermal>(at - thermal_names.begin());
}

std::vector<std::string> split_lines(std::string const& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

void write_axes(Handle const& file, std::string const& group, ThreePointAxes const& axes) {
  hdf5::write_list(file, group + "/currents", axes.currents);
  hdf5::write_list(file, group + "/insertion_times", axes.insertions.times);
  hdf5::write_list(file, group + "/separations", axes.separations);
  Handle const object(H5Oopen(file.id(), group.c_str(), H5P_DEFAULT));
  hdf5::write_fixed_attribute(object, "insertions", std::string(name_of(axes.insertions.kind)));
  hdf5::write_attribute(object, "connected", int{axes.is_connected});
}

ThreePointAxes read_axes(Handle const& file, std::string const& group) {
  Handle const object(H5Oopen(file.id(), group.c_str(), H5P_DEFAULT));
  auto const& names = physics::Insertions::names;
  auto const* const kind =
      std::ranges::find(names, hdf5::string_attribute(object, "insertions").value_or(""));
  if (kind == names.end()) throw hdf5::Error("a correlator has an unknown kind of insertions");
  return {hdf5::read_strings(file, group + "/currents"),
          {static_cast<physics::Insertions::Kind>(kind - names.begin()),
           hdf5::read_integers(file, group + "/insertion_times")},
          hdf5::read_integers(file, group + "/separations"),
          hdf5::integer_attribute(object, "connected") == 1};
}
}  // namespace

void write_operators(Handle const& file, std::string const& group,
                     std::vector<OperatorRecord> const& operators) {
  auto const write = [&](char const* name, auto const& of) {
    std::vector<decltype(of(OperatorRecord{}))> list(operators.size());
    std::ranges::transform(operators, list.begin(), of);
    hdf5::write_list(file, group + name, list);
  };
  write("/name", [](auto const& op) { return op.name; });
  write("/definition", [](auto const& op) { return op.definition; });
  write("/hadron_content",
        [](auto const& op) { return fmt::format("{}", fmt::join(op.hadron_content, "\n")); });
  write("/fermionic", [](auto const& op) { return int{op.fermionic}; });
  write("/baryonic", [](auto const& op) { return int{op.traits.baryonic}; });
  write("/time_reversal", [](auto const& op) { return op.traits.time_reversal; });
  write("/thermal", [](auto const& op) { return name_of(op.traits.thermal); });
  write("/vacuum", [](auto const& op) { return int{op.traits.vacuum}; });
}

std::vector<OperatorRecord> read_operators(Handle const& file, std::string const& group,
                                           bool has_traits) {
  std::vector<OperatorRecord> operators;
  for (auto& name : hdf5::read_strings(file, group + "/name")) operators.push_back({name});
  auto const fill = [&](auto const& list, auto const& set) {
    if (list.size() != operators.size())
      throw hdf5::Error(fmt::format("the lists under {} differ in length", group));
    for (std::size_t k = 0; k < list.size(); ++k) set(operators[k], list[k]);
  };
  auto const texts = [&](char const* name) { return hdf5::read_strings(file, group + name); };
  auto const numbers = [&](char const* name) { return hdf5::read_integers(file, group + name); };
  fill(texts("/definition"), [](auto& op, auto const& text) { op.definition = text; });
  fill(texts("/hadron_content"),
       [](auto& op, auto const& text) { op.hadron_content = split_lines(text); });
  fill(numbers("/fermionic"), [](auto& op, int flag) { op.fermionic = flag != 0; });
  if (!has_traits) return operators;
  fill(numbers("/baryonic"), [](auto& op, int flag) { op.traits.baryonic = flag != 0; });
  fill(numbers("/time_reversal"), [](auto& op, int sign) { op.traits.time_reversal = sign; });
  fill(texts("/thermal"),
       [](auto& op, auto const& name) { op.traits.thermal = thermal_named(name); });
  fill(numbers("/vacuum"), [](auto& op, int flag) { op.traits.vacuum = flag != 0; });
  return operators;
}

void write_correlator_labels(Handle const& file, std::string const& group,
                             CorrelatorRecord const& correlator) {
  hdf5::write_list(file, group + "/sink_operators", correlator.sinks);
  hdf5::write_list(file, group + "/source_operators", correlator.sources);
  Handle const object(H5Oopen(file.id(), group.c_str(), H5P_DEFAULT));
  hdf5::write_attribute(object, "matrices", correlator.matrices);
  if (correlator.lacks_one_points) hdf5::write_attribute(object, "lacks_one_points", 1);
  if (correlator.three_point) write_axes(file, group, *correlator.three_point);
  if (!correlator.by_diagram) return;
  std::vector<std::string> labels;
  labels.reserve(correlator.diagrams.size());
  for (auto const& [label, values] : correlator.diagrams) labels.push_back(label);
  hdf5::write_list(file, group + "/diagram_labels", labels);
}

CorrelatorRecord read_correlator_labels(Handle const& file, std::string const& group,
                                        std::string name) {
  Handle const object(H5Oopen(file.id(), group.c_str(), H5P_DEFAULT));
  CorrelatorRecord correlator{
      .name = std::move(name),
      .sinks = hdf5::read_strings(file, group + "/sink_operators"),
      .sources = hdf5::read_strings(file, group + "/source_operators"),
      .matrices = hdf5::integer_attribute(object, "matrices").value_or(1),
      .lacks_one_points = hdf5::integer_attribute(object, "lacks_one_points").has_value(),
      .by_diagram = hdf5::exists(file, group + "/diagram_labels")};
  if (hdf5::exists(file, group + "/currents")) correlator.three_point = read_axes(file, group);
  if (!correlator.by_diagram) return correlator;
  for (auto const& label : hdf5::read_strings(file, group + "/diagram_labels"))
    correlator.diagrams[label];
  return correlator;
}

void add_correlator_labels(Digest& digest, CorrelatorRecord const& correlator) {
  for (auto const* names : {&correlator.sinks, &correlator.sources}) {
    digest << std::ssize(*names);
    for (auto const& name : *names) digest << name;
  }
  // Earlier versions have none of the rest.
  if (correlator.matrices != 1 || correlator.lacks_one_points || correlator.by_diagram)
    digest << correlator.matrices << correlator.lacks_one_points << correlator.by_diagram;
  for (auto const& [label, values] : correlator.diagrams) digest << label;
  if (auto const& axes = correlator.three_point) {
    digest << fmt::format("{}; {} {}; {}; {}", fmt::join(axes->currents, " "),
                          name_of(axes->insertions.kind), fmt::join(axes->insertions.times, " "),
                          fmt::join(axes->separations, " "), axes->is_connected);
  }
}

void write_identity(Handle const& file, std::string const& group,
                    provenance::Identity const& identity) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (auto const& [name, value] : provenance::stored(identity)) {
    names.push_back(name);
    values.push_back(value);
  }
  hdf5::write_list(file, group + "/name", names);
  hdf5::write_list(file, group + "/value", values);
}

provenance::Identity read_identity(Handle const& file, std::string const& group) {
  auto const names = hdf5::read_strings(file, group + "/name");
  auto const values = hdf5::read_strings(file, group + "/value");
  provenance::StoredIdentity identity;
  for (std::size_t k = 0; k < std::min(names.size(), values.size()); ++k)
    identity[names[k]] = values[k];
  return provenance::identity_from(identity);
}

void write_time_dependence(Handle const& file, std::string const& group,
                           TimeDependence dependence) {
  Handle const object(H5Oopen(file.id(), group.c_str(), H5P_DEFAULT));
  hdf5::write_fixed_attribute(object, "backward", name_of(dependence.backward));
  hdf5::write_fixed_attribute(object, "thermal", name_of(dependence.thermal));
}

std::string describe(TimeDependence dependence) {
  return fmt::format("backward: {}, thermal: {}", name_of(dependence.backward),
                     name_of(dependence.thermal));
}

void add_traits(Digest& digest, physics::Traits const& traits) {
  digest << traits.baryonic << traits.time_reversal << name_of(traits.thermal) << traits.vacuum;
}
}  // namespace quarkloom::results
