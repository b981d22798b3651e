// inputs/input_paths.hpp: the files that a run reads.
#pragma once
#include <filesystem>
#include <vector>

#include "inputs/inputs.hpp"

namespace quarkloom::inputs {
/// Missing files are listed too, except that one stands for all if it keeps nt from being known.
[[nodiscard]] std::vector<std::filesystem::path> input_paths(Needs const& needs);

/// The file of one elemental, among those that a deck names as `path`.
[[nodiscard]] std::vector<std::filesystem::path> elemental_files(
    std::filesystem::path const& path, formats::Layout const& layout,
    physics::Elemental const& elemental);
}  // namespace quarkloom::inputs
