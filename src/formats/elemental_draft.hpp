// formats/elemental_draft.hpp: lays out an elementals file whose values any process may then fill
// in.
#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "files/atomic_file.hpp"
#include "gauge/stout.hpp"
#include "physics/operator.hpp"

namespace quarkloom::formats {
/// Makes contiguous datasets, and takes the disk space for them. Returns the byte at which each
/// starts. A FileWriter stores the values there as they are in memory, with no need for HDF5.
[[nodiscard]] std::vector<std::size_t> draft_elementals(
    files::PendingFile const& file, std::span<physics::Elemental const> elementals, std::size_t nt,
    std::size_t vectors);

/// What elementals were made from.
struct ElementalOrigin {
  std::string eigenvectors_id;
  std::array<int, 3> lattice{};
  std::optional<gauge::Stout> smearing;  // if there were links
};

/// To be called once all values are on disk.
void stamp_elementals(files::PendingFile const& file, ElementalOrigin const& origin);
}  // namespace quarkloom::formats
