// provenance/file_stamp.hpp: tells that a file has not changed, without reading it.
#pragma once
#include <filesystem>
#include <string>

namespace quarkloom::provenance {
/// The inode, the size, and the times of the last write and of the last change of status, which no
/// program can set back. Empty if there is no such file.
[[nodiscard]] std::string stamp_of(std::filesystem::path const& path);

/// As stamp_of(), for a file that is about to be read: any later change gives it another stamp.
/// Empty if that cannot be promised, because the file takes values from other files.
[[nodiscard]] std::string stamp_before_reading(std::filesystem::path const& path);

/// Whether a file was written, or moved or copied into place, after `result` was last written.
[[nodiscard]] bool changed_after(std::filesystem::path const& path,
                                 std::filesystem::path const& result);
}  // namespace quarkloom::provenance
