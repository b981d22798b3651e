// Ways to cause failures, and to look at what they leave.
#pragma once
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <string>

#include "core/error.hpp"

namespace quarkloom::support {
inline std::set<std::string> names_in(std::filesystem::path const& folder) {
  std::set<std::string> found;
  for (auto const& entry : std::filesystem::directory_iterator(folder)) {
    found.insert(entry.path().filename());
  }
  return found;
}

/// The message of the InputError that `action` throws, or "" if it throws none.
std::string refusal(auto const& action) {
  try {
    action();
  } catch (InputError const& error) {
    return error.what();
  }
  return "";
}

/// While this lives, writes past `bytes` fail part way, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    rlimit const limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(FileSizeLimit const&) = delete;
  FileSizeLimit& operator=(FileSizeLimit const&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};
}  // namespace quarkloom::support
