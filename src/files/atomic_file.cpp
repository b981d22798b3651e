#include "files/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

namespace quarkloom::files {
namespace {
namespace fs = std::filesystem;

fs::path name_in_new_folders(fs::path const& target) {
  if (target.has_parent_path()) {
    std::error_code error;
    fs::create_directories(target.parent_path(), error);
    if (error) throw std::system_error(error, "cannot create " + target.parent_path().string());
  }
  return temporary_name(target);
}

[[noreturn]] void cannot_write(fs::path const& target, int code) {
  throw std::system_error(code, std::generic_category(), "cannot write " + target.string());
}
}  // namespace

PendingFile::PendingFile(fs::path target)
    : target_(std::move(target)), path_(name_in_new_folders(target_)) {
  int const descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) cannot_write(target_, errno);
  close(descriptor);
}

PendingFile::~PendingFile() { unlink(path_.c_str()); }

void PendingFile::publish(bool overwrite) const {
  if (!overwrite) {
    // Unlike rename(), link() refuses an existing name, in one step and over NFS too.
    if (link(path_.c_str(), target_.c_str()) == 0) return;
    if (name_is_taken(target_)) throw InputError(already_exists(target_, target_.string()));
    // The file system has no hard links.
  }
  if (std::rename(path_.c_str(), target_.c_str()) != 0) cannot_write(target_, errno);
}

FileWriter::FileWriter(fs::path const& path, fs::path target)
    : target_(std::move(target)), descriptor_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
  if (descriptor_ < 0) cannot_write(target_, errno);
}

FileWriter::~FileWriter() {
  if (descriptor_ >= 0) close(descriptor_);
}

void FileWriter::reserve(std::size_t offset, std::size_t bytes) const {
  int const code =
      posix_fallocate(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(bytes));
  if (code != 0) cannot_write(target_, code);
}

void FileWriter::write(std::size_t offset, std::span<std::byte const> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    ssize_t const written =
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) cannot_write(target_, errno);
    if (written > 0) done += written;
  }
}

// Network file systems report a full disk only here.
void FileWriter::finish() {
  if (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0) {
    cannot_write(target_, errno);
  }
}

void write_atomically(fs::path const& path, std::span<char const> bytes, bool overwrite) {
  PendingFile const file(path);
  FileWriter writer(file.path(), path);
  writer.write(0, std::as_bytes(bytes));
  writer.finish();
  file.publish(overwrite);
}

bool name_is_taken(fs::path const& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path temporary_name(fs::path const& path) {
  std::random_device random;
  return path.parent_path() / fmt::format(".quarkloom-{:08x}{:08x}.tmp", random(), random());
}

Problem already_exists(fs::path const& path, std::string const& place) {
  return {place, fmt::format("{} exists already", path.string()),
          "pass --overwrite to replace it, move it away, or choose another name"};
}
}  // namespace quarkloom::files
