// formats/hadrons.hpp: perambulators and meson fields of exact distillation in Hadrons. See
// docs/formats.md.
#pragma once
#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/eigenvector_file.hpp"
#include "formats/stores.hpp"
#include "hdf5/hdf5.hpp"

namespace quarkloom::formats::hadrons {
inline constexpr std::size_t spins = physics::spins;
inline constexpr char const* perambulator_dataset = "/Perambulator";
inline constexpr char const* meson_field_group = "/DistilMesonField";

/// The meson fields that are read, best first. Both matrices start with the entry 1.
inline constexpr std::array<std::string_view, 2> spin_operators{"Identity", "Gamma5"};

[[nodiscard]] std::unique_ptr<PerambulatorStore> open_perambulators(PerambulatorPaths const& quark);
[[nodiscard]] std::unique_ptr<ElementalStore> open_elementals(std::filesystem::path const& folder,
                                                              Layout const& layout,
                                                              std::string const& origin);

/// The file that holds, or would hold, the local meson with the momentum p of our convention.
[[nodiscard]] std::filesystem::path meson_field_path(std::filesystem::path const& folder,
                                                     physics::Momentum p);

/// One file of either kind. These throw InputError for a stochastic or unknown variant.
struct Perambulator {
  int source_time;
  std::unique_ptr<files::ComplexArray> rows;
};
struct MesonField {
  std::string spin_operator;
  physics::Momentum momentum;                   // in our convention
  std::unique_ptr<files::ComplexArray> slices;  // of the entries with both spins 0
};
[[nodiscard]] Perambulator open_perambulator(std::filesystem::path const& path,
                                             std::string const& origin);
[[nodiscard]] MesonField open_meson_field(std::filesystem::path const& path,
                                          std::string const& origin);

/// Of a pack in one LIME file, or in a folder with v0.bin, v1.bin and so on.
[[nodiscard]] EigenvectorFile open_eigenvectors(std::filesystem::path const& path,
                                                KnownLattice const& lattice);
}  // namespace quarkloom::formats::hadrons
