// results/pyerrors_export.hpp: writes an ensemble as pyerrors reads the mesons of Hadrons.
#pragma once
#include <filesystem>
#include <vector>

#include "core/error.hpp"
#include "results/ensemble.hpp"

namespace quarkloom::results::pyerrors {
/// "<stem>.<configuration>.h5", or "<stem>_<stream>.<configuration>.h5": pyerrors reads one replica
/// from each stem.
[[nodiscard]] std::filesystem::path correlator_path(std::filesystem::path const& stem,
                                                    Config const& config);

/// Adds a problem for each other name that starts like a member's, up to its number. The reader
/// would take it for a configuration of this ensemble, or fail on it.
void check_neighbours(std::filesystem::path const& stem, Ensemble const& ensemble,
                      Problems& problems);

/// Writes each member's file, reweighted, as write_output() does.
void write_correlators(std::filesystem::path const& stem, Ensemble const& ensemble, bool overwrite);
}  // namespace quarkloom::results::pyerrors
