#include "deck/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.hpp"
#include "deck/limits.hpp"

namespace quarkloom::deck {
std::string read_text(std::filesystem::path const& path, std::string_view role) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file && text.size() <= limits::deck_bytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (file.fail() && !file.eof()) {
    auto const reason = std::generic_category().message(errno);
    throw InputError(Problem{path.string(), fmt::format("cannot read {}: {}", role, reason),
                             "give the path of a readable text file"});
  }
  return text;
}
}  // namespace quarkloom::deck
