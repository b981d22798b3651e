// core/numbered_path.hpp: a family of files whose paths differ in one number.
#pragma once
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace quarkloom {
struct NumberedPath {
  std::string before, after;
  std::size_t width = 0;  // that the number is padded to with zeros

  [[nodiscard]] std::filesystem::path at(int number) const {
    std::string const digits = std::to_string(number);
    return before + std::string(width - std::min(width, digits.size()), '0') + digits + after;
  }
};

/// Replaces each {name} or {name:04d}.
[[nodiscard]] inline std::filesystem::path with_field(std::filesystem::path const& path,
                                                      std::string const& name,
                                                      std::string const& value) {
  std::string text = path.string();
  for (std::size_t at = text.find('{' + name); at != std::string::npos;
       at = text.find('{' + name, at + 1)) {
    std::size_t const next = at + 1 + name.size();
    std::size_t const end = text.find('}', next);
    if (end == std::string::npos || (end != next && text[next] != ':')) continue;
    std::size_t const width = end == next ? 0 : std::strtoul(&text[next + 1], nullptr, 10);
    text.replace(at, end + 1 - at, std::string(width - std::min(width, value.size()), '0') + value);
  }
  return text;
}

[[nodiscard]] inline std::filesystem::path with_field(std::filesystem::path const& path,
                                                      std::string const& name, int value) {
  return with_field(path, name, std::to_string(value));
}
}  // namespace quarkloom
