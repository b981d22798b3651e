#include "results/ensemble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "core/reweighting.hpp"
#include "files/complex_array.hpp"
#include "files/input_file.hpp"
#include "formats/own_layout.hpp"
#include "hdf5/image.hpp"
#include "hdf5/metadata.hpp"
#include "results/operator_records.hpp"

// gvar takes every dataset in a group for samples. So the root holds only real parts, and no two
// datasets of samples have the same name, whatever their groups.
namespace quarkloom::results {
namespace {
namespace fs = std::filesystem;
using hdf5::Handle;

[[noreturn]] void refuse_ensemble(fs::path const& path, std::string const& cause) {
  throw InputError(
      Problem{path.string(), cause, "name an unaltered file that `quarkloom collect` wrote"});
}

/// The datasets of the real and imaginary parts, each [configuration, length].
struct Series {
  std::string real, imaginary;
  std::size_t length;
  std::size_t first = 0, stride = 1;  // of its values, in what a member has

  /// Where the values are as they were measured, if the root has them reweighted.
  [[nodiscard]] Series unweighted() const {
    return {"/unweighted" + real + ".unweighted", "/unweighted" + imaginary + ".unweighted", length,
            first, stride};
  }
};

/// A series runs over the insertion times of one separation, as gvar's fitters take it, or over
/// the separations if the insertions are summed.
std::vector<Series> series_of(CorrelatorRecord const& correlator, ThreePointAxes const& axes) {
  std::vector<Series> all;
  auto const& [currents, insertions, separations, is_connected] = axes;
  std::size_t first = 0;
  for (auto const& sink : correlator.sinks) {
    for (auto const& source : correlator.sources) {
      for (auto current : currents) {
        std::ranges::replace(current, '/', ':');
        auto const add = [&](std::string const& ending, std::size_t length, std::size_t start,
                             std::size_t stride) {
          auto const key =
              fmt::format("/{}.{}.{}.{}{}", correlator.name, sink, source, current, ending);
          all.push_back({key, "/imag" + key + ".imag", length, start, stride});
        };
        bool const is_summed = insertions.kind == physics::Insertions::Kind::summed;
        if (is_summed) add("", separations.size(), first, 1);
        for (std::size_t k = 0; k < separations.size() && !is_summed; ++k)
          add(fmt::format(".T{}", separations[k]), insertions.count_at(separations[k]), first + k,
              separations.size());
        first += insertions.times.size() * separations.size();
      }
    }
  }
  return all;
}

/// Calls visit(series, values), where values(member) holds that member's part of the series.
template <class Visit>
void for_each_series(Ensemble const& ensemble, Visit const& visit) {
  std::size_t const times = ensemble.separations.size();
  for (std::size_t k = 0; k < ensemble.correlators.size(); ++k) {
    std::size_t start = 0;
    auto const& correlator = ensemble.correlators[k];
    if (auto const& axes = correlator.three_point) {
      for (auto const& series : series_of(correlator, *axes))
        visit(series, [&](auto& member) { return std::span(member.correlators[k]); });
      continue;
    }
    auto const visit_matrix = [&](std::string const& group, std::string const& ending) {
      for (auto const& sink : correlator.sinks) {
        for (auto const& source : correlator.sources) {
          auto const key =
              fmt::format("{}/{}.{}.{}{}", group, correlator.name, sink, source, ending);
          visit(Series{key, "/imag" + key + ".imag", times}, [&](auto& member) {
            return std::span(member.correlators[k]).subspan(start, times);
          });
          start += times;
        }
      }
    };
    visit_matrix("", "");
    for (auto const& [label, none] : correlator.diagrams) visit_matrix("/diagrams", '@' + label);
  }
  for (std::size_t k = 0; k < ensemble.operators.size(); ++k) {
    if (!ensemble.operators[k].traits.vacuum) continue;
    std::string const key = "/one_point/" + ensemble.operators[k].name;
    visit(Series{key + "@sink", key + "@sink.imag", times},
          [&](auto& member) { return std::span(member.at_sink).subspan(k * times, times); });
    visit(Series{key + "@source", key + "@source.imag", 1},
          [&](auto& member) { return std::span(member.at_source).subspan(k, 1); });
  }
}

std::string checksum_of(Ensemble const& ensemble) {
  Digest digest;
  auto const add_all = [&](auto const& list) {
    digest << std::ssize(list);
    for (auto const& each : list) digest << each;
  };
  auto const& [nt, vectors, boundary] = ensemble.geometry;
  digest << ensemble.deck_text << nt << vectors << name_of(boundary);
  add_all(ensemble.separations);
  for (auto const& [name, value] : provenance::stored(ensemble.identity)) digest << name << value;
  for (auto const& op : ensemble.operators) {
    digest << op.name << op.definition << op.fermionic;
    add_all(op.hadron_content);
    add_traits(digest, op.traits);
  }
  for (auto const& correlator : ensemble.correlators) {
    digest << correlator.name;
    add_correlator_labels(digest, correlator);
  }
  for (auto const& member : ensemble.members) {
    digest << member.config.number << member.program_version << member.at_sink << member.at_source;
    add_all(member.source_times);
    add_all(member.correlators);
    // Version 1 has none of these.
    if (!member.config.stream.empty() || member.backward_sources > 0 || member.weight)
      digest << member.config.stream << member.backward_sources
             << fmt::format("{:a}", member.weight.value_or(1));
  }
  return digest.hex();
}

/// Rows of source times are padded to the longest, with the time -1 and the direction 0.
void write_members(Handle const& file, std::vector<Member> const& members) {
  std::size_t width = 0;
  for (auto const& member : members) width = std::max(width, member.source_times.size());
  std::vector<int> configs;
  std::vector<int> times;
  std::vector<int> directions;
  std::vector<std::string> streams;
  std::vector<std::string> versions;
  std::vector<double> weights;
  for (auto const& member : members) {
    configs.push_back(member.config.number);
    streams.push_back(member.config.stream);
    versions.push_back(member.program_version);
    if (member.weight) weights.push_back(*member.weight);
    std::ranges::copy(member.source_times, std::back_inserter(times));
    std::ranges::copy(directions_of(member.source_times.size(), member.backward_sources),
                      std::back_inserter(directions));
    times.resize(configs.size() * width, -1);
    directions.resize(times.size());
  }
  hdf5::write_list(file, "/labels/configs", configs);
  if (!streams.at(0).empty()) hdf5::write_list(file, "/labels/streams", streams);
  hdf5::write_list(file, "/labels/program_versions", versions);
  Handle const integer(H5Tcopy(H5T_NATIVE_INT));
  hdf5::write_dataset(file, "/labels/source_times", integer, {configs.size(), width}, times.data());
  hdf5::write_dataset(file, "/labels/source_directions", integer, {configs.size(), width},
                      directions.data());
  if (!weights.empty())
    hdf5::write_dataset(file, "/labels/weights", Handle(H5Tcopy(H5T_NATIVE_DOUBLE)),
                        {weights.size()}, weights.data());
}

/// Each starts as a copy of `blank`.
std::vector<Member> read_members(Handle const& file, fs::path const& path, Member const& blank) {
  auto const configs = hdf5::read_integers(file, "/labels/configs");
  auto const versions = hdf5::read_strings(file, "/labels/program_versions");
  auto const times = hdf5::read_integers(file, "/labels/source_times");
  auto const read_or = [&](char const* name, auto read, auto const& otherwise) {
    return hdf5::exists(file, name) ? read(file, name) : otherwise;
  };
  auto const streams =
      read_or("/labels/streams", hdf5::read_strings, std::vector<std::string>(configs.size()));
  auto const directions =
      read_or("/labels/source_directions", hdf5::read_integers, std::vector(times.size(), 1));
  auto const weights = read_or("/labels/weights", hdf5::read_reals, std::vector<double>{});
  if (configs.empty() || versions.size() != configs.size() || streams.size() != configs.size() ||
      directions.size() != times.size() || (!weights.empty() && weights.size() != configs.size())) {
    refuse_ensemble(path, "its labels are missing or malformed");
  }
  std::vector members(configs.size(), blank);
  std::size_t const width = times.size() / configs.size();
  for (std::size_t k = 0; k < configs.size(); ++k) {
    Member& member = members[k];
    member.config = {configs[k], streams[k]};
    member.program_version = versions[k];
    if (!weights.empty()) member.weight = weights[k];
    for (std::size_t at = k * width; at < (k + 1) * width && directions[at] != 0; ++at) {
      member.source_times.push_back(times[at]);
      member.backward_sources += directions[at] < 0;
    }
  }
  return members;
}

void write_values(Handle const& file, Ensemble const& ensemble) {
  Handle const type(H5Tcopy(H5T_NATIVE_DOUBLE));
  for_each_series(ensemble, [&](Series const& named, auto const& values) {
    Series const series = ensemble.members.front().weight ? named.unweighted() : named;
    std::vector<double> real;
    std::vector<double> imaginary;
    for (auto const& member : ensemble.members) {
      for (std::size_t k = 0; k < series.length; ++k) {
        Complex const value = values(member)[series.first + k * series.stride];
        real.push_back(value.real());
        imaginary.push_back(value.imag());
      }
    }
    std::vector const shape{ensemble.members.size(), series.length};
    hdf5::write_dataset(file, series.real, type, shape, real.data());
    hdf5::write_dataset(file, series.imaginary, type, shape, imaginary.data());
  });
}

void write_labels(Handle const& file, Ensemble const& ensemble) {
  formats::write_format(file, formats::ensemble_format);
  hdf5::write_attribute(file, "nt", ensemble.geometry.nt);
  hdf5::write_attribute(file, "vectors", ensemble.geometry.vectors);
  hdf5::write_fixed_attribute(file, "time_boundary", name_of(ensemble.geometry.boundary));
  hdf5::write_fixed_attribute(file, "checksum", checksum_of(ensemble));
  hdf5::write_text(file, "/labels/deck", ensemble.deck_text);
  hdf5::write_list(file, "/labels/separations", ensemble.separations);
  write_identity(file, "/labels/identity", ensemble.identity);
  write_operators(file, "/labels/operators", ensemble.operators);
  std::vector<std::string> names;
  for (auto const& correlator : ensemble.correlators) {
    std::string const group = "/labels/correlators/" + names.emplace_back(correlator.name);
    write_correlator_labels(file, group, correlator);
    write_time_dependence(
        file, group, time_dependence(correlator, ensemble.operators, ensemble.geometry.boundary));
  }
  hdf5::write_list(file, "/labels/correlator_names", names);
  write_members(file, ensemble.members);
}

bool fit_together(ThreePointAxes const& axes) {
  return !axes.insertions.times.empty() &&
         std::ranges::all_of(axes.separations, [&](int separation) {
           return axes.insertions.count_at(separation) <= axes.insertions.times.size();
         });
}

/// With members whose values are all zero.
Ensemble read_labels(Handle const& file, fs::path const& path) {
  auto const vectors = hdf5::integer_attribute(file, "vectors");
  auto const deck = hdf5::read_strings(file, "/labels/deck");
  if (!vectors || deck.size() != 1) refuse_ensemble(path, "its labels are missing or malformed");
  Ensemble ensemble{deck[0],
                    read_identity(file, "/labels/identity"),
                    {formats::read_nt(file, path), *vectors, formats::read_boundary(file, path)},
                    hdf5::read_integers(file, "/labels/separations"),
                    read_operators(file, "/labels/operators", true)};
  Member member;
  member.at_sink.resize(ensemble.operators.size() * ensemble.separations.size());
  member.at_source.resize(ensemble.operators.size());
  for (auto const& name : hdf5::read_strings(file, "/labels/correlator_names")) {
    auto const& read = ensemble.correlators.emplace_back(
        read_correlator_labels(file, "/labels/correlators/" + name, name));
    member.correlators.emplace_back((1 + read.diagrams.size()) *
                                    files::volume(read.shape(ensemble.separations)));
    if (auto const& axes = read.three_point; axes && !fit_together(*axes))
      refuse_ensemble(path, "its labels are missing or malformed");
  }
  ensemble.members = read_members(file, path, member);
  return ensemble;
}

/// Of `length` values for each source time, or NaN if there are none.
std::vector<Complex> mean_or_nan(std::vector<Complex> const& values, std::size_t sources,
                                 std::size_t length) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  return values.empty() ? std::vector(length, Complex(nan, nan))
                        : mean_over_sources(values, sources);
}
}  // namespace

Ensemble ensemble_of(Output output) {
  std::size_t const sources = output.source_times.size();
  std::size_t const times = output.separations.size();
  Member member{.config = output.config,
                .program_version = output.program_version,
                .source_times = output.source_times,
                .backward_sources = output.backward_sources};
  for (auto& correlator : output.correlators) {
    auto& means = member.correlators.emplace_back(
        mean_over_sources(std::exchange(correlator.per_source, {}), sources));
    for (auto& [label, values] : correlator.diagrams)
      std::ranges::copy(mean_over_sources(std::exchange(values, {}), sources),
                        std::back_inserter(means));
  }
  for (auto& op : output.operators) {
    auto const add = [&](std::vector<Complex>& to, std::vector<Complex>& from, std::size_t length) {
      auto const mean = op.traits.vacuum ? mean_or_nan(std::exchange(from, {}), sources, length)
                                         : std::vector<Complex>(length);
      to.insert(to.end(), mean.begin(), mean.end());
    };
    add(member.at_sink, op.at_sink, times);
    add(member.at_source, op.at_source, 1);
  }
  return {std::move(output.deck_text),
          {},
          output.geometry,
          std::move(output.separations),
          std::move(output.operators),
          std::move(output.correlators),
          {std::move(member)}};
}

std::vector<Config> Ensemble::configs() const {
  std::vector<Config> all(members.size());
  std::ranges::transform(members, all.begin(), &Member::config);
  return all;
}

Ensemble reweighted(Ensemble ensemble) {
  std::vector<double> weights;
  for (auto& member : ensemble.members) {
    if (auto const weight = std::exchange(member.weight, {})) weights.push_back(*weight);
  }
  if (weights.empty()) return ensemble;
  weights = relative_weights(std::move(weights));
  auto& members = ensemble.members;
  for (std::size_t which = 0; which < ensemble.correlators.size(); ++which)
    reweight(weights, [&](std::size_t k) { return std::span(members[k].correlators[which]); });
  for (auto const part : {&Member::at_sink, &Member::at_source})
    reweight(weights, [&](std::size_t k) { return std::span(members[k].*part); });
  return ensemble;
}

void write_ensemble(fs::path const& path, Ensemble const& ensemble, bool overwrite) {
  hdf5::write_file(path, overwrite, [&](Handle const& file) {
    write_labels(file, ensemble);
    write_values(file, ensemble);
    if (ensemble.members.front().weight) write_values(file, reweighted(ensemble));
  });
}

Ensemble read_ensemble(fs::path const& path) {
  Handle const file = hdf5::open_file(path);
  return hdf5::reading(path.string(), [&] {
    if (hdf5::string_attribute(file, "format") != formats::ensemble_format.name)
      refuse_ensemble(path,
                      fmt::format("the attribute format is not {}", formats::ensemble_format.name));
    formats::check_version(file, path, formats::ensemble_format);
    Ensemble ensemble = read_labels(file, path);
    for_each_series(ensemble, [&](Series const& named, auto const& values) {
      Series const series = ensemble.members.front().weight ? named.unweighted() : named;
      auto const real = hdf5::read_reals(file, series.real);
      auto const imaginary = hdf5::read_reals(file, series.imaginary);
      if (real.size() != ensemble.members.size() * series.length || imaginary.size() != real.size())
        refuse_ensemble(path, fmt::format("{} does not have the shape of its labels", series.real));
      std::size_t k = 0;
      for (auto& member : ensemble.members) {
        for (std::size_t at = 0; at < series.length; ++at, ++k)
          values(member)[series.first + at * series.stride] = {real[k], imaginary[k]};
      }
    });
    if (hdf5::string_attribute(file, "checksum") != checksum_of(ensemble))
      refuse_ensemble(path, "its content does not match its checksum");
    return ensemble;
  });
}

ResultKind kind_of(fs::path const& path) {
  files::require_readable(path, {});
  hdf5::silence();
  // By its name, an HDF5 file that was cut short is reported as such.
  if (path.extension() != ".h5" && H5Fis_hdf5(path.c_str()) <= 0) return ResultKind::text;
  Handle const file = hdf5::open_file(path);
  auto const format =
      hdf5::reading(path.string(), [&] { return hdf5::string_attribute(file, "format"); });
  if (format == formats::output_format.name) return ResultKind::output;
  return format == formats::ensemble_format.name ? ResultKind::ensemble : ResultKind::other_hdf5;
}
}  // namespace quarkloom::results
