#include "formats/input_writer.hpp"

#include <stdexcept>

#include "formats/own_layout.hpp"
#include "hdf5/complex_dataset.hpp"
#include "hdf5/image.hpp"
#include "hdf5/metadata.hpp"

namespace quarkloom::formats {
namespace {
void write_id(hdf5::Handle const& file, std::string const& id) {
  if (!id.empty()) hdf5::write_fixed_attribute(file, "eigenvectors_id", id);
}

void write_meaning(hdf5::Handle const& file, physics::Geometry const& geometry,
                   physics::GammaBasis basis) {
  hdf5::write_attribute(file, "nt", geometry.nt);
  hdf5::write_attribute(file, "gamma_basis", name_of(basis));
  hdf5::write_attribute(file, "time_boundary", name_of(geometry.boundary));
}
}  // namespace

void write_perambulators(std::filesystem::path const& path, PerambulatorData const& data,
                         bool overwrite) {
  if (data.geometry.vectors < 1) throw std::invalid_argument("a perambulator needs vectors");
  constexpr std::size_t spins = physics::spins;
  std::size_t const n = data.geometry.vectors;
  hdf5::write_file(path, overwrite, [&](hdf5::Handle const& file) {
    write_format(file, perambulator_format);
    write_id(file, data.eigenvectors_id);
    write_meaning(file, data.geometry, data.basis);
    for (auto const& [t0, values] : data.sources) {
      std::size_t const rows = values.size() / (spins * spins * n * n);
      hdf5::write_complex(file, source_path(t0), values, {rows, spins, spins, n, n},
                          {"dt", "sink_spin", "source_spin", "sink_vector", "source_vector"});
    }
  });
}

void write_inserted(std::filesystem::path const& path, InsertedData const& data, bool overwrite) {
  constexpr std::size_t spins = physics::spins;
  std::size_t const n = data.geometry.vectors;
  hdf5::write_file(path, overwrite, [&](hdf5::Handle const& file) {
    write_format(file, inserted_format);
    write_id(file, data.eigenvectors_id);
    write_meaning(file, data.geometry, data.basis);
    for (auto const& [name, rows] : data.lines) {
      hdf5::write_complex(file, name, rows.values, {rows.times.size(), spins, spins, n, n},
                          {"row", "sink_spin", "source_spin", "sink_vector", "source_vector"});
      hdf5::write_attribute(hdf5::Handle(H5Oopen(file.id(), name.c_str(), H5P_DEFAULT)), "times",
                            rows.times);
    }
  });
}

void write_solutions(std::filesystem::path const& path, SolutionData const& data, bool overwrite) {
  constexpr std::size_t spins = physics::spins;
  std::size_t const n = data.geometry.vectors;
  std::size_t const width = data.dilution.vector.projectors(data.geometry.vectors);
  hdf5::write_file(path, overwrite, [&](hdf5::Handle const& file) {
    write_format(file, solution_format);
    write_id(file, data.eigenvectors_id);
    write_meaning(file, data.geometry, data.basis);
    for (auto const& [axis, member] : physics::diluted_axes)
      hdf5::write_attribute(file, (std::string(axis) + "_dilution").c_str(),
                            name_of(data.dilution.*member));
    for (auto const& [number, values] : data.noises)
      hdf5::write_complex(file, noise_path(number), values, {values.size() / spins / n, spins, n},
                          {"t", "spin", "vector"});
    for (auto const& [key, values] : data.solutions) {
      hdf5::write_complex(file, solution_path(key[0], key[1], key[2]), values,
                          {spins, values.size() / spins / n / width, n, width},
                          {"sink_spin", "spin_projector", "sink_vector", "vector_projector"});
    }
  });
}

void write_elementals(std::filesystem::path const& path, ElementalData const& data,
                      bool overwrite) {
  hdf5::write_file(path, overwrite, [&](hdf5::Handle const& file) {
    write_format(file, elemental_format);
    write_id(file, data.eigenvectors_id);
    if (data.declares_derivatives)
      hdf5::write_fixed_attribute(file, "derivatives", derivative_convention);
    for (auto const& [elemental, values] : data.elementals) {
      std::vector<std::size_t> shape(elemental.rank + 1, data.vectors);
      shape[0] = data.nt;
      std::vector<std::string> axes{"t", "i", "j", "k"};
      axes.resize(shape.size());
      hdf5::write_complex(file, elemental_path(elemental), values, shape, axes);
    }
  });
}
}  // namespace quarkloom::formats
