#include "files/file_watch.hpp"

#include <sys/stat.h>

#include "core/error.hpp"

namespace quarkloom::files {
FileWatch::FileWatch(std::filesystem::path path)
    : path_(std::move(path)),
      file_(std::fopen(path_.c_str(), "rbe"), std::fclose),
      first_(stamp()) {}

FileWatch::Stamp FileWatch::stamp() const {
  struct stat status{};
  if (file_) fstat(fileno(file_.get()), &status);
  return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

void FileWatch::require_unchanged() const {
  if (stamp() == first_) return;
  throw InputError(
      Problem{path_.string(), "the file was written to while the run was reading it",
              "run the deck again once it is left alone; what was saved before is kept"});
}
}  // namespace quarkloom::files
