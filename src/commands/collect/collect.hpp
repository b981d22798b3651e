// commands/collect/collect.hpp: the command that joins a campaign's outputs.
#pragma once
#include <filesystem>
#include <ostream>
#include <vector>

namespace quarkloom::commands {
struct CollectOptions {
  std::vector<std::filesystem::path> files;
  std::filesystem::path output;  // with `for_pyerrors`, the stem of the files' names
  bool for_pyerrors = false;
  bool overwrite = false;
  bool same_ensemble = false;     // as in gather()
  std::filesystem::path weights;  // may be empty
};

/// Throws InputError, and then has written nothing.
void collect(CollectOptions options, std::ostream& out);
}  // namespace quarkloom::commands
