#include "files/input_file.hpp"

#include <unistd.h>

#include <sys/resource.h>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "files/faults.hpp"

namespace quarkloom::files {
std::string path_remedy(std::string const& origin) {
  return origin.empty() ? "correct the path" : "correct the path at " + origin;
}

void require_readable(std::filesystem::path const& path, std::string const& origin) {
  if (access(path.c_str(), R_OK) != 0) {
    int const code = errno;
    throw InputError(Problem{path.string(),
                             "cannot open the file: " + std::generic_category().message(code),
                             code == EACCES ? "get permission to read it" : path_remedy(origin)});
  }
  // Opening a pipe would wait for ever.
  if (!std::filesystem::is_regular_file(path)) {
    throw InputError(Problem{path.string(), "this is not a regular file", path_remedy(origin)});
  }
}

void allow_many_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

RawFile::RawFile(std::filesystem::path path, std::string const& origin) : path_(std::move(path)) {
  require_readable(path_, origin);
  file_.reset(std::fopen(path_.c_str(), "rbe"));
  if (!file_) throw std::system_error(errno, std::generic_category(), path_.string());
  size_ = lseek(fileno(file_.get()), 0, SEEK_END);
}

void RawFile::read(std::size_t offset, std::span<std::byte> bytes) const {
  read_at(fileno(file_.get()), path_.native(), offset, bytes);
}

void read_at(int descriptor, std::string const& place, std::size_t offset,
             std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    ssize_t const count = pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count == 0) {
      throw InputError(Problem{place, "the file is truncated", unfinished_remedy});
    }
    if (count < 0) {
      throw InputError(Problem{place,
                               "the data cannot be read: " + std::generic_category().message(errno),
                               "check the file system, or copy the file again"});
    }
    offset += count;
    bytes = bytes.subspan(count);
  }
}
}  // namespace quarkloom::files
