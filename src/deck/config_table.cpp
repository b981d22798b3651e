#include "deck/config_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>
#include <sstream>

#include "deck/names.hpp"
#include "deck/source.hpp"
#include "deck/text_file.hpp"

namespace quarkloom::deck {
namespace {
/// NumPy writes integers as 1.000e+02.
bool is_whole(std::optional<double> value) {
  return value && *value == std::round(*value) &&
         std::abs(*value) <= std::numeric_limits<int>::max();
}

std::vector<std::string> words_of(std::string line) {
  line.erase(std::min(line.find('#'), line.size()));
  std::ranges::replace_if(line, [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

ConfigTable read_rows(std::string const& text, TableRules rules, Faults& faults) {
  auto const remedy = fmt::format(
      "write a configuration and its {} on each line, after the stream if there are several",
      rules.column);
  ConfigTable table;
  std::size_t columns = 0;
  bool may_be_heading = true;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    auto const words = words_of(line);
    if (words.empty()) continue;
    if (std::exchange(may_be_heading, false) &&
        std::ranges::none_of(words, [](auto const& word) { return to_real(word).has_value(); }))
      continue;
    if (columns == 0) columns = std::clamp<std::size_t>(words.size(), 2, 3);
    if (words.size() != columns)
      faults.abandon(number, fmt::format("this line has {} columns, not {}", words.size(), columns),
                     remedy);
    auto const config = to_real(words[columns - 2]);
    auto const value = to_real(words.back());
    if (!is_whole(config))
      faults.abandon(number, fmt::format("{} is not a configuration", quote(words[columns - 2])),
                     remedy);
    if (!value || (rules.is_integer && !is_whole(value))) {
      faults.abandon(number,
                     fmt::format("the {} {} is not {}", rules.column, quote(words.back()),
                                 rules.is_integer ? "an integer" : "a finite number"),
                     remedy);
    }
    Config const key(static_cast<int>(*config), columns == 3 ? words.front() : "");
    if (!table.emplace(key, *value).second)
      faults.abandon(number, fmt::format("configuration {} is repeated", name_of(key)), remedy);
  }
  return table;
}
}  // namespace

std::optional<double> to_real(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

std::optional<double> look_up(ConfigTable const& table, Config const& config) {
  for (auto const& key : {config, Config(config.number)}) {
    if (auto const at = table.find(key); at != table.end()) return at->second;
  }
  return {};
}

ConfigTable read_config_table(std::filesystem::path const& path, TableRules rules) {
  Problems problems;
  Faults faults(path.string(), problems);
  try {
    return read_rows(
        Source(read_text(path, fmt::format("the table of {}s", rules.column)), faults).text(),
        rules, faults);
  } catch (Abandoned const&) {
    throw InputError(problems.all());
  }
}
}  // namespace quarkloom::deck
