#include "deck/integers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <unordered_set>
#include <vector>

#include "deck/entries.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
std::vector<int> read_range(YamlEntry const& entry, int least, Faults& faults) {
  Record const range(entry, "the range of " + quote(entry.key), {"first", "last", "step"}, faults);
  auto const read = [&](YamlEntry const* bound, int at_least) {
    return bound != nullptr ? read_integer(*bound, at_least, faults) : std::nullopt;
  };
  auto const first = read(range.require("first", "0"), least);
  auto const last = read(range.require("last", "12"), least);
  auto const step = range.find("step") != nullptr ? read(range.find("step"), 1) : 1;
  if (!first || !last || !step || range.has_unknown_keys()) return {};

  if (*last < *first) {
    faults.add(
        entry.line,
        fmt::format("{} is empty: last ({}) is below first ({})", quote(entry.key), *last, *first),
        "swap them, or list the values like [8, 4, 0]");
    return {};
  }
  std::int64_t const count = (std::int64_t{*last} - *first) / *step + 1;
  if (count > limits::list_length) {
    faults.add(entry.line,
               fmt::format("{} has {} entries, more than the limit of {}", quote(entry.key), count,
                           limits::list_length),
               "check first, last and step");
    return {};
  }
  std::vector<int> values(count);
  for (std::int64_t k = 0; k < count; ++k) values[k] = static_cast<int>(*first + k * *step);
  return values;
}

std::vector<int> read_listed(YamlEntry const& entry, int least, Faults& faults) {
  auto const items = read_list(entry, "[0, 4] or {first: 0, last: 12, step: 4}", faults);
  if (!items) return {};
  std::vector<int> values;
  std::unordered_set<int> seen;
  for (auto const& item : *items) {
    auto const value = read_integer(item, least, faults);
    if (!value) continue;
    if (seen.insert(*value).second) {
      values.push_back(*value);
    } else {
      report_repeat(item, faults);
    }
  }
  if (values.size() < items->size()) return {};
  return values;
}
}  // namespace

std::optional<int> to_integer(std::string_view text) {
  bool const negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  int value = 0;
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return negative ? -value : value;
}

std::optional<int> read_integer(YamlEntry const& entry, int least, Faults& faults) {
  auto const value = to_integer(entry.value->text);
  if (value && *value >= least) return value;
  auto const wanted = least == any_integer ? "" : fmt::format(" of {} or more", least);
  faults.add(entry.line,
             fmt::format("{} needs an integer{}, but this is {}", quote(entry.key), wanted,
                         describe(*entry.value)),
             fmt::format("write a whole number from {} to {} in decimal digits", least,
                         std::numeric_limits<int>::max()));
  return std::nullopt;
}

IntegerList read_integers(YamlEntry const& entry, int least, Faults& faults) {
  auto const read = entry.value->kind == Node::Kind::map ? read_range : read_listed;
  return {.values = read(entry, least, faults), .place = faults.place(entry.line)};
}
}  // namespace quarkloom::deck
