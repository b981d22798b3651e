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

struct Leniency {
  bool same_ensemble = false;      // the inputs may have moved or changed
  bool has_other_weights = false;  // the caller has them for all, so some files may lack theirs
};

/// Sorts by configuration. Throws one InputError with every file that is damaged, is not ours,
/// is superseded, repeats a configuration or its data, or belongs to another deck or ensemble.
[[nodiscard]] results::Ensemble gather(std::vector<std::filesystem::path> const& files,
                                       Leniency leniency = {});

/// The configurations whose outputs are of format version 1, and so lack the one-point functions of
/// the operator with this index.
[[nodiscard]] std::vector<Config> lacking_one_points(results::Ensemble const& ensemble,
                                                     std::size_t index);
}  // namespace quarkloom::ensemble
