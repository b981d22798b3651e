// commands/sample/sample.hpp: makes a small physical data set with its deck. See docs/sample.md.
#pragma once
#include <filesystem>
#include <functional>
#include <iosfwd>

#include "commands/sample/settings.hpp"
#include "formats/eigenvector_data.hpp"

namespace quarkloom::commands {
/// The lowest Laplacian modes of each time slice, on smeared links.
[[nodiscard]] formats::EigenvectorData eigenvectors(gauge::GaugeField const& field, int vectors,
                                                    int threads);

/// Writes the meson and baryon elementals of a file of eigenvectors, whole or not at all. `links`
/// is empty if the sample has no gauge files.
using MakeElementals =
    std::function<void(std::filesystem::path const& eigenvectors,
                       std::filesystem::path const& links, std::filesystem::path const& output)>;

/// Writes the files of each configuration and then deck.yaml, whose path it returns. Throws
/// InputError before it writes anything if the settings are unfit or one of the files exists. A
/// failure or a stop signal leaves none of them, and no new folder.
std::filesystem::path write_sample(std::filesystem::path const& folder, Settings const& settings,
                                   MakeElementals const& make_elementals, std::ostream& log,
                                   bool log_is_terminal);
}  // namespace quarkloom::commands
