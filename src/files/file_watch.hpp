// files/file_watch.hpp: notices when a file that is being read is written to.
#pragma once
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <tuple>

namespace quarkloom::files {
/// Follows the file itself, as its reader does. Putting another in its place is no change.
class FileWatch {
 public:
  /// A file that cannot be opened is its reader's to report.
  explicit FileWatch(std::filesystem::path path);

  /// Throws InputError if the file's size or time has changed.
  void require_unchanged() const;

 private:
  using Stamp = std::tuple<std::int64_t, std::int64_t, std::int64_t>;
  [[nodiscard]] Stamp stamp() const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  Stamp first_;
};
}  // namespace quarkloom::files
