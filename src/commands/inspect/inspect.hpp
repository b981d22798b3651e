// commands/inspect/inspect.hpp: tells a person what a file holds.
#pragma once
#include <filesystem>
#include <ostream>

namespace quarkloom::commands {
/// Describes a file of perambulators, elementals, eigenvectors or correlators. With `values`, the
/// means of an output or ensemble follow as tables. Throws InputError for any other or a malformed
/// file.
void inspect(std::filesystem::path const& path, std::ostream& out, bool values);
}  // namespace quarkloom::commands
