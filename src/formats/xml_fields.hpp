// formats/xml_fields.hpp: the values in a small XML text of a lattice program.
#pragma once
#include <map>
#include <string>
#include <string_view>

namespace quarkloom::formats {
/// The text in the first element of each name, without the spaces round it. That of its children
/// follows, with a space between. A text that breaks off gives what came before.
[[nodiscard]] std::map<std::string, std::string> xml_fields(std::string_view text);
}  // namespace quarkloom::formats
