// formats/own_layout.hpp: the names and versions that readers and writers share. See docs/files.md.
#pragma once
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "hdf5/hdf5.hpp"
#include "physics/boundary.hpp"
#include "physics/current.hpp"
#include "physics/operator.hpp"
#include "physics/spin.hpp"

namespace quarkloom::formats {
struct FileVersion {
  char const* name;
  int version;  // the one written, and the newest that can be read
};
inline constexpr FileVersion perambulator_format{"quarkloom-perambulators", 1};
inline constexpr FileVersion elemental_format{"quarkloom-elementals", 1};
inline constexpr FileVersion inserted_format{"quarkloom-inserted", 1};
inline constexpr FileVersion solution_format{"quarkloom-solutions", 1};
inline constexpr FileVersion eigenvector_format{"quarkloom-eigenvectors", 1};
inline constexpr FileVersion checkpoint_format{"quarkloom-checkpoint", 3};
inline constexpr FileVersion output_format{"quarkloom-correlators", 3};
inline constexpr FileVersion ensemble_format{"quarkloom-ensemble", 2};
inline constexpr FileVersion hadrons_correlator_format{"quarkloom-hadrons-correlators", 1};

/// Root attributes of elementals: the value of `derivatives`, and the names of the lattice's
/// extents.
inline constexpr char const* derivative_convention = "left-right";
inline constexpr std::array extent_attributes{"lx", "ly", "lz"};

void write_format(hdf5::Handle const& file, FileVersion const& format);

/// Throws InputError if the file states a version that cannot be read. It need not state one.
void check_version(hdf5::Handle const& file, std::filesystem::path const& path,
                   FileVersion const& format);

using physics::boundary_names;

/// These read a root attribute, and throw InputError if it is missing or has no allowed value.
[[nodiscard]] int read_nt(hdf5::Handle const& file, std::filesystem::path const& path);
[[nodiscard]] physics::Boundary read_boundary(hdf5::Handle const& file,
                                              std::filesystem::path const& path);
[[nodiscard]] physics::GammaBasis read_basis(hdf5::Handle const& file,
                                             std::filesystem::path const& path);

/// In lower case, or empty if the file has none. Throws InputError if it is not a string.
[[nodiscard]] std::string read_eigenvectors_id(hdf5::Handle const& file,
                                               std::filesystem::path const& path);

/// "/perambulator/t0_4", and back from "t0_4".
[[nodiscard]] std::string source_path(int t0);
[[nodiscard]] std::optional<int> parse_source(std::string const& name);

/// "/inserted/local/gamma_8/p_0_0_1/t_12_4".
[[nodiscard]] std::string inserted_path(physics::Bilinear const& bilinear, int to, int from);

/// "/noise/r_2" and "/solution/r_2/b_4/t_1".
[[nodiscard]] std::string noise_path(int noise);
[[nodiscard]] std::string solution_path(int noise, int projector, int time);

/// "/meson" or "/baryon".
[[nodiscard]] std::string elemental_group(int rank);

/// "/meson/local/p_0_0_-1", and back from "p_0_0_-1".
[[nodiscard]] std::string elemental_path(physics::Elemental const& elemental);
[[nodiscard]] std::optional<physics::Momentum> parse_momentum(std::string const& name);
}  // namespace quarkloom::formats
