// files/atomic_file.hpp: makes a file appear whole or not at all.
#pragma once
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "core/error.hpp"

namespace quarkloom::files {
/// Creates missing folders, writes `bytes` under a hidden name beside `path`, flushes them to disk
/// and gives them their name. Without `overwrite`, an existing file is kept and InputError is
/// thrown. Other failures throw std::system_error. No failure leaves a file behind.
void write_atomically(std::filesystem::path const& path, std::span<char const> bytes,
                      bool overwrite);

/// The steps of write_atomically(), for a file that is written piece by piece: an empty file under
/// a hidden name, which the destructor removes.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path target);
  PendingFile(PendingFile const&) = delete;
  PendingFile& operator=(PendingFile const&) = delete;
  ~PendingFile();

  [[nodiscard]] std::filesystem::path const& path() const { return path_; }
  [[nodiscard]] std::filesystem::path const& target() const { return target_; }

  /// Gives the file its name. All its writers must have finished.
  void publish(bool overwrite) const;

 private:
  std::filesystem::path target_, path_;
};

/// Writes into an existing file, from any thread. Errors name `target`.
class FileWriter {
 public:
  FileWriter(std::filesystem::path const& path, std::filesystem::path target);
  FileWriter(FileWriter const&) = delete;
  FileWriter& operator=(FileWriter const&) = delete;
  ~FileWriter();

  /// Takes the disk space now, so that a later write finds room.
  void reserve(std::size_t offset, std::size_t bytes) const;
  void write(std::size_t offset, std::span<std::byte const> bytes) const;

  /// Flushes to disk, and closes.
  void finish();

 private:
  std::filesystem::path target_;
  int descriptor_;
};

/// Whether anything has that name, be it only a dangling link.
[[nodiscard]] bool name_is_taken(std::filesystem::path const& path);

/// A hidden name beside `path` that no other process will choose.
[[nodiscard]] std::filesystem::path temporary_name(std::filesystem::path const& path);

[[nodiscard]] Problem already_exists(std::filesystem::path const& path, std::string const& place);
}  // namespace quarkloom::files
