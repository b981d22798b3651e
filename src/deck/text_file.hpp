// deck/text_file.hpp: reads a text file that a user wrote.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace quarkloom::deck {
/// Stops just past the limit on size, so that a data file given by mistake is not read whole.
/// Throws InputError, which calls the file `role`.
[[nodiscard]] std::string read_text(std::filesystem::path const& path, std::string_view role);
}  // namespace quarkloom::deck
