// ensemble/gather.hpp: joins outputs and ensembles into one ensemble.
#pragma once
#include <filesystem>
#include <vector>

#include "results/ensemble.hpp"

namespace quarkloom::ensemble {
/// Replaces each folder by the outputs and ensembles in it, which may lie among a campaign's
/// inputs.
[[nodiscard]] std::vector<std::filesystem::path> with_folders_opened(
    std::vector<std::filesystem::path> const& paths);

/// Sorts by configuration. Throws one InputError with every file that is damaged, is not ours,
/// is superseded, repeats a configuration or its data, or belongs to another deck or ensemble.
/// With `same_ensemble`, the inputs may have moved or changed.
[[nodiscard]] results::Ensemble gather(std::vector<std::filesystem::path> const& files,
                                       bool same_ensemble = false);

/// The configurations whose outputs are of format version 1, and so lack the one-point functions of
/// the operator with this index.
[[nodiscard]] std::vector<int> lacking_one_points(results::Ensemble const& ensemble,
                                                  std::size_t index);
}  // namespace quarkloom::ensemble
