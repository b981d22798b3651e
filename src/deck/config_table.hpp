// deck/config_table.hpp: a text file with a number for each configuration.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include "core/config.hpp"

namespace quarkloom::deck {
/// An entry without a stream stands for that number in every stream.
using ConfigTable = std::map<Config, double>;

[[nodiscard]] std::optional<double> look_up(ConfigTable const& table, Config const& config);

struct TableRules {
  std::string_view column;  // "offset" or "weight"
  bool is_integer = false;
};

/// Each line holds a configuration and its value, perhaps after a stream. Spaces, tabs, commas or
/// semicolons part them. Comments after #, and one line of headings, are skipped. Throws
/// InputError.
[[nodiscard]] ConfigTable read_config_table(std::filesystem::path const& path, TableRules rules);

/// A finite decimal number.
[[nodiscard]] std::optional<double> to_real(std::string_view text);
}  // namespace quarkloom::deck
