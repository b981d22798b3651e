// results/target.hpp: the one guard of every file that a deck or an option names to be written.
//
// A file is replaced only by a newer one of its own kind, and never if quarkloom did not write it.
#pragma once
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace quarkloom::results {
enum class FileKind : std::uint8_t {
  output,
  ensemble,
  pyerrors,
  elementals,
  report,
  energies,
  samples,
  drawing,
  plot,
  other
};

/// Adds a problem if `path` plainly cannot be written, or holds what is not to be replaced: any
/// file unless `overwrite`, and otherwise one of another kind. Creates nothing.
void check_target(std::filesystem::path const& path, FileKind kind, bool overwrite,
                  std::string const& place, Problems& problems);

/// Writes a report or a drawing, whole or not at all, after checking its target again. A device, a
/// pipe or the program's own log is written to as it is. Does nothing if `path` is empty.
void write_side_file(std::filesystem::path const& path, FileKind kind, std::string_view text);
}  // namespace quarkloom::results
