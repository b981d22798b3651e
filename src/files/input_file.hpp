// files/input_file.hpp: the first check of any input file, and its bytes, read in place.
#pragma once
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace quarkloom::files {
/// "correct the path at deck.yaml:3". `origin` is the line of the deck that names the file, or
/// empty.
[[nodiscard]] std::string path_remedy(std::string const& origin);

/// Throws InputError unless `path` is a regular file that may be read.
void require_readable(std::filesystem::path const& path, std::string const& origin);

/// Raises the soft limit on open files to the hard one. A format may have a file for each time.
void allow_many_open_files();

/// Fills `bytes` from an open file, or throws an InputError that names `place`.
void read_at(int descriptor, std::string const& place, std::size_t offset,
             std::span<std::byte> bytes);

/// Faults of the file are InputErrors that name it. Any thread may read.
class RawFile {
 public:
  /// `origin` is the line of the deck that names the file, or empty.
  RawFile(std::filesystem::path path, std::string const& origin);

  [[nodiscard]] std::filesystem::path const& path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  void read(std::size_t offset, std::span<std::byte> bytes) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::size_t size_ = 0;
};
}  // namespace quarkloom::files
