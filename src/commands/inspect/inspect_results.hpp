// commands/inspect/inspect_results.hpp: the part of inspect() for correlators.
#pragma once
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

#include "hdf5/hdf5.hpp"

namespace quarkloom::commands {
/// Returns false, and prints nothing, unless the file is one that `run` or `collect` writes.
[[nodiscard]] bool inspect_results(hdf5::Handle const& file, std::filesystem::path const& path,
                                   std::ostream& out, bool values);
}  // namespace quarkloom::commands
