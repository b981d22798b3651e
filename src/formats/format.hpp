// formats/format.hpp: a program's way of storing distillation data, and the table of all of them.
//
// A format is one source file that defines a Format, and a row in format_table.cpp. The deck's
// parser, the readers and `inspect` know formats only through that table; see docs/developing.md.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/numbered_path.hpp"
#include "physics/boundary.hpp"
#include "physics/dilution.hpp"
#include "physics/operator.hpp"

namespace quarkloom::formats {
class ElementalStore;
class NoiseStore;
class PerambulatorStore;
struct EigenvectorFile;
struct Format;

/// The layout of docs/files.md, whose files record all that a Layout could say.
[[nodiscard]] Format const& own_format();
[[nodiscard]] std::span<Format const* const> all_formats();

/// Null if there is none of that name.
[[nodiscard]] Format const* find_format(std::string_view name);

/// The sites along x, y and z, for a file that does not record them.
using KnownLattice = std::optional<std::array<int, 3>>;

/// What a deck says about files that do not record it. See docs/formats.md.
struct Layout {
  Format const* format = &own_format();
  physics::Boundary boundary = physics::Boundary::antiperiodic;  // of perambulators
  std::vector<std::size_t> shape;                                // only of a file without a header
  std::vector<physics::Momentum> momenta;     // along an axis of elementals, with the writer's sign
  int derivatives = 0;                        // the highest order in those
  std::optional<physics::Dilution> dilution;  // of solutions
  KnownLattice lattice;                       // of eigenvectors that stand in for elementals

  [[nodiscard]] bool is_own() const { return format == &own_format(); }
};

/// One quark's perambulators on one configuration, as a deck names them.
struct PerambulatorPaths {
  std::filesystem::path path;
  std::string place;  // the deck's line, or empty
  Layout layout;
  std::optional<NumberedPath> per_source;  // then `path` is one of those files
};

/// One noise of a quark on one configuration, likewise.
struct NoisePaths {
  int number = 0;
  std::filesystem::path solutions, random_vectors;  // the latter if the noise has a file of its own
  std::string place;
  Layout layout;
};

/// What a deck's path names. One with a file for each source time holds {t0}. Likewise there
/// are {noise}, and {t} for a time slice, with or without {p} for a momentum.
enum class PathKind : std::uint8_t {
  file,
  file_per_source,
  file_or_one_per_source,
  folder,
  file_or_one_per_noise,
  file_per_slice
};

/// A function is null where the format has no such data. All failures are InputErrors.
struct Format {
  struct Perambulators {
    std::unique_ptr<PerambulatorStore> (*open)(PerambulatorPaths const& quark) = nullptr;
    PathKind path = PathKind::file;
    std::vector<std::string_view> keys;  // of the deck: time_boundary and shape
  };

  struct Elementals {
    /// `origin` is the line of the deck that names the path, or empty.
    std::unique_ptr<ElementalStore> (*open)(std::filesystem::path const& path, Layout const& layout,
                                            std::string const& origin) = nullptr;
    std::vector<std::string_view>
        keys;  // of the deck: momenta, derivatives, blending, lattice and shape
    bool has_baryons = false;
    bool reverses_momenta = false;  // for messages; the store must do it

    /// Only if the path names a folder: the file of a meson, and whether a name is such a file's.
    std::filesystem::path (*file_in)(std::filesystem::path const& folder,
                                     physics::Momentum p) = nullptr;
    bool (*names_a_file)(std::string const& name) = nullptr;

    /// Only if each time slice has a file: those of a meson.
    std::vector<std::filesystem::path> (*files_of_slices)(std::filesystem::path const& pattern,
                                                          Layout const& layout,
                                                          physics::Momentum p) = nullptr;
  };

  std::string_view name;  // in a deck, in lower case
  Perambulators perambulators;
  Elementals elementals;
  std::unique_ptr<NoiseStore> (*open_noise)(NoisePaths const& paths) = nullptr;
  EigenvectorFile (*open_eigenvectors)(std::filesystem::path const& path,
                                       KnownLattice const& lattice) = nullptr;
  /// To tell a user who forgot --format.
  bool (*recognises_eigenvectors)(std::filesystem::path const& path) = nullptr;

  /// For `inspect`, and to tell a user who forgot the key `format`. All three or none.
  std::string_view kind_of_file;  // "a NumPy file"
  bool (*recognises)(std::filesystem::path const& path) = nullptr;
  std::string (*describe)(std::filesystem::path const& path) = nullptr;
};
}  // namespace quarkloom::formats
