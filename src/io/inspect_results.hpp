// io/inspect_results.hpp: the part of inspect() for correlators. Private to this folder.
#pragma once
#include <fmt/format.h>

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

#include "io/hdf5.hpp"

namespace quarkloom::io {
/// One line of a description.
std::string field(std::string_view name, auto const& value) {
  return fmt::format("  {:<15} {}\n", name, value);
}

/// Returns false, and prints nothing, unless the file is one that `run` or `collect` writes.
[[nodiscard]] bool inspect_results(hdf5::Handle const& file, std::filesystem::path const& path,
                                   std::ostream& out, bool values);
}  // namespace quarkloom::io
