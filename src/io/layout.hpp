// io/layout.hpp: the names and versions that readers and writers share. See docs/files.md.
#pragma once
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "io/hdf5.hpp"
#include "io/inputs.hpp"
#include "physics/spin.hpp"

namespace quarkloom::io {
struct Format {
  char const* name;
  int version;  // the one written, and the newest that can be read
};
inline constexpr Format perambulator_format{"quarkloom-perambulators", 1};
inline constexpr Format elemental_format{"quarkloom-elementals", 1};
inline constexpr Format eigenvector_format{"quarkloom-eigenvectors", 1};
inline constexpr Format checkpoint_format{"quarkloom-checkpoint", 3};
inline constexpr Format output_format{"quarkloom-correlators", 3};
inline constexpr Format ensemble_format{"quarkloom-ensemble", 1};
inline constexpr Format hadrons_correlator_format{"quarkloom-hadrons-correlators", 1};

void write_format(hdf5::Handle const& file, Format const& format);

/// Throws InputError if the file states a version that cannot be read. It need not state one.
void check_version(hdf5::Handle const& file, std::filesystem::path const& path,
                   Format const& format);

using physics::boundary_names;

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 2> basis_names{"dirac-pauli", "degrand-rossi"};

[[nodiscard]] std::string name_of(physics::GammaBasis basis);

/// These read a root attribute, and throw InputError if it is missing or has no allowed value.
[[nodiscard]] int read_nt(hdf5::Handle const& file, std::filesystem::path const& path);
[[nodiscard]] Boundary read_boundary(hdf5::Handle const& file, std::filesystem::path const& path);
[[nodiscard]] physics::GammaBasis read_basis(hdf5::Handle const& file,
                                             std::filesystem::path const& path);

/// In lower case, or empty if the file has none. Throws InputError if it is not a string.
[[nodiscard]] std::string read_eigenvectors_id(hdf5::Handle const& file,
                                               std::filesystem::path const& path);

/// "/perambulator/t0_4", and back from "t0_4".
[[nodiscard]] std::string source_path(int t0);
[[nodiscard]] std::optional<int> parse_source(std::string const& name);

/// "/meson" or "/baryon".
[[nodiscard]] std::string elemental_group(int rank);

/// "/meson/local/p_0_0_-1", and back from "p_0_0_-1".
[[nodiscard]] std::string elemental_path(physics::Elemental const& elemental);
[[nodiscard]] std::optional<physics::Momentum> parse_momentum(std::string const& name);
}  // namespace quarkloom::io
