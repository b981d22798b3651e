#include "results/pyerrors_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <span>

#include "formats/own_layout.hpp"
#include "hdf5/image.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::results::pyerrors {
namespace {
namespace fs = std::filesystem;
using hdf5::check;
using hdf5::Handle;

/// Grid stores a scalar as an array of one, and pyerrors reads nothing else.
void write_grid_attribute(Handle const& object, char const* name, hid_t type, void const* value) {
  Handle const space = hdf5::make_space(std::vector<std::size_t>{1});
  Handle const attribute(H5Acreate2(object.id(), name, type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute.id(), type, value));
}

void write_grid_attribute(Handle const& object, char const* name, std::string const& text) {
  Handle const type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), text.size()));
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
  write_grid_attribute(object, name, type.id(), text.data());
}

class Entries {
 public:
  Entries(Handle const& file, Ensemble const& ensemble) : file_(&file), ensemble_(&ensemble) {}

  /// Correlators may share two operators, but the reader wants one entry for them.
  void add(std::string const& sink, std::string const& source, std::span<Complex const> values,
           bool is_fermionic) {
    add(sink, source, by_time(values, ensemble_->separations, is_fermionic));
  }

  /// An entry runs over the insertion times of one separation, or over the separations if the
  /// insertions are summed.
  void add(CorrelatorRecord const& correlator, ThreePointAxes const& axes,
           std::span<Complex const> values) {
    auto const& [currents, insertions, separations, is_connected] = axes;
    std::size_t const size = insertions.times.size() * separations.size();
    for (std::size_t k = 0; k < values.size() / size; ++k) {
      auto const& sink = correlator.sinks[k / currents.size() / correlator.sources.size()];
      auto const& source = correlator.sources[k / currents.size() % correlator.sources.size()];
      auto const name =
          fmt::format("{}.{}.{}", correlator.name, sink, currents[k % currents.size()]);
      auto const own = values.subspan(k * size, size);
      if (insertions.kind == physics::Insertions::Kind::summed) {
        add(name, source,
            by_time(own, separations,
                    ensemble_->operators[index_of(ensemble_->operators, sink)].fermionic));
        continue;
      }
      for (std::size_t t = 0; t < separations.size(); ++t) {
        std::vector<Complex> row(insertions.count_at(separations[t]));
        for (std::size_t s = 0; s < row.size(); ++s) row[s] = own[s * separations.size() + t];
        add(fmt::format("{}.T{}", name, separations[t]), source,
            by_time(row, insertions.times, false));
      }
    }
  }

  void finish() const {
    std::uint64_t const count = written_.size();
    write_grid_attribute(Handle(H5Oopen(file_->id(), "/meson", H5P_DEFAULT)), "_Grid_vector_size",
                         H5T_NATIVE_UINT64, &count);
  }

 private:
  void add(std::string const& sink, std::string const& source, std::vector<Complex> const& slices) {
    std::string const group = fmt::format("/meson/meson_{}", written_.size());
    if (!written_.insert({sink, source}).second) return;
    hdf5::write_dataset(*file_, group + "/corr",
                        hdf5::make_complex_type(H5T_NATIVE_DOUBLE, "re", "im"), {slices.size()},
                        slices.data());
    Handle const entry(H5Oopen(file_->id(), group.c_str(), H5P_DEFAULT));
    write_grid_attribute(entry, "gamma_snk", sink);
    write_grid_attribute(entry, "gamma_src", source);
  }

  /// Every time slice, as seen from a source at 0. A zero would pass for a result, and NaN does
  /// not.
  [[nodiscard]] std::vector<Complex> by_time(std::span<Complex const> values,
                                             std::vector<int> const& times,
                                             bool is_fermionic) const {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    auto const& [nt, vectors, boundary] = ensemble_->geometry;
    double const wrapped = is_fermionic && boundary == physics::Boundary::antiperiodic ? -1 : 1;
    std::vector<Complex> slices(nt, {nan, nan});
    for (std::size_t k = 0; k < values.size(); ++k) {
      int const dt = times[k];
      slices.at((dt + nt) % nt) = dt < 0 ? wrapped * values[k] : values[k];
    }
    return slices;
  }

  Handle const* file_;
  Ensemble const* ensemble_;
  std::set<std::pair<std::string, std::string>> written_;
};

void write_member(Handle const& file, Ensemble const& ensemble, Member const& member) {
  formats::write_format(file, formats::hadrons_correlator_format);
  Entries entries(file, ensemble);
  std::size_t const times = ensemble.separations.size();
  for (std::size_t k = 0; k < ensemble.correlators.size(); ++k) {
    std::span<Complex const> rest = member.correlators[k];
    if (auto const& axes = ensemble.correlators[k].three_point) {
      entries.add(ensemble.correlators[k], *axes, rest);
      continue;
    }
    // An average is not the element of the operators that name it.
    std::string const prefix =
        ensemble.correlators[k].matrices > 1 ? ensemble.correlators[k].name + '.' : "";
    for (auto const& sink : ensemble.correlators[k].sinks) {
      bool const is_fermionic = ensemble.operators[index_of(ensemble.operators, sink)].fermionic;
      for (auto const& source : ensemble.correlators[k].sources) {
        entries.add(prefix + sink, source, rest.first(times), is_fermionic);
        rest = rest.subspan(times);
      }
    }
  }
  for (std::size_t k = 0; k < ensemble.operators.size(); ++k) {
    auto const& op = ensemble.operators[k];
    if (!op.traits.vacuum) continue;
    entries.add(op.name, "1", std::span(member.at_sink).subspan(k * times, times), false);
    entries.add("1", op.name, std::vector(times, member.at_source[k]), false);
  }
  entries.finish();
}

std::string start_of_name(fs::path const& stem, Config const& config) {
  return fmt::format("{}{}{}.", stem.string(), config.stream.empty() ? "" : "_", config.stream);
}
}  // namespace

fs::path correlator_path(fs::path const& stem, Config const& config) {
  return fmt::format("{}{}.h5", start_of_name(stem, config), config.number);
}

void check_neighbours(fs::path const& stem, Ensemble const& ensemble, Problems& problems) {
  std::set<fs::path> own;
  std::set<std::string> starts;
  for (auto const& member : ensemble.members) {
    own.insert(correlator_path(stem.filename(), member.config));
    starts.insert(start_of_name(stem.filename(), member.config));
  }
  std::error_code ignored;
  for (auto const& entry : fs::directory_iterator(fs::absolute(stem).parent_path(), ignored)) {
    auto const name = entry.path().filename();
    if (own.contains(name) || std::ranges::none_of(starts, [&](auto const& start) {
          return name.string().starts_with(start);
        }))
      continue;
    problems.add({(stem.parent_path() / name).string(),
                  "pyerrors would take this file for one of the ensemble, because of its name",
                  "move it away, or choose another --output"});
  }
}

void write_correlators(fs::path const& stem, Ensemble const& ensemble, bool overwrite) {
  for (auto const& member : reweighted(ensemble).members) {
    hdf5::write_file(correlator_path(stem, member.config), overwrite,
                     [&](Handle const& file) { write_member(file, ensemble, member); });
  }
}
}  // namespace quarkloom::results::pyerrors
