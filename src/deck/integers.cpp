#include "deck/integers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <set>
#include <unordered_set>
#include <vector>

#include "deck/entries.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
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

void leave_out(YamlEntry const& except, std::vector<int>& values, Faults& faults) {
  std::unordered_set<int> left_out;
  for (int const value : read_integers(except, any_integer, faults).values) {
    left_out.insert(value);
    if (std::ranges::binary_search(values, value) || except.value->kind == Node::Kind::map)
      continue;
    faults.add(except.line,
               fmt::format("\"except\" lists {}, which the range does not hold", value),
               "check it against first, last and step");
  }
  std::erase_if(values, [&](int value) { return left_out.contains(value); });
  if (values.empty())
    faults.add(except.line, "\"except\" leaves nothing of the range", "leave out fewer");
}

std::vector<int> read_range(YamlEntry const& entry, int least, Faults& faults) {
  Record const range(entry, "the range of " + quote(entry.key), {"first", "last", "step", "except"},
                     faults);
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
  auto const* except = range.find("except");
  // A script may well write an empty list.
  if (except != nullptr &&
      (except->value->kind != Node::Kind::list || !except->value->entries.empty()))
    leave_out(*except, values, faults);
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

std::optional<int> parse_sign(std::string_view text) {
  if (text == "+" || text == "+1" || text == "1") return 1;
  return text == "-" || text == "-1" ? std::optional(-1) : std::nullopt;
}

std::optional<int> parse_half_integer(std::string_view text) {
  bool const is_fraction = text.ends_with("/2");
  bool const has_half = text.ends_with(".5");
  if (is_fraction || has_half || text.ends_with(".0")) text.remove_suffix(2);
  auto const whole = to_integer(text);
  if (!whole || std::abs(*whole) > 1000) return {};
  if (is_fraction) return whole;
  return 2 * *whole + (has_half ? 1 : 0) * (text.starts_with('-') ? -1 : 1);
}

std::vector<int> read_tuple(YamlEntry const& entry, int least, std::string_view example,
                            Faults& faults) {
  std::vector<int> values;
  for (auto const& item : read_list(entry, example, faults).value_or(std::vector<YamlEntry>{})) {
    auto const value = read_integer(item, least, faults);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

std::vector<physics::Momentum> read_momenta(YamlEntry const& entry, std::string const& if_repeated,
                                            Faults& faults) {
  std::vector<physics::Momentum> momenta;
  if (!expect(entry, Node::Kind::list, momenta_example, faults)) return momenta;
  std::set<physics::Momentum> seen;
  for (YamlEntry item : entry.value->entries) {
    item.key = entry.key;
    auto const p = read_tuple(item, -limits::momentum_component, momenta_example, faults);
    if (p.empty()) break;
    if (p.size() != 3) {
      faults.add(item.line, fmt::format("a momentum needs 3 components, not {}", p.size()),
                 fmt::format("write the list like {}", momenta_example));
      break;
    }
    momenta.push_back({p[0], p[1], p[2]});
    if (!seen.insert(momenta.back()).second) {
      faults.add(item.line,
                 fmt::format("[{}, {}, {}] is repeated in \"momenta\"", p[0], p[1], p[2]),
                 if_repeated);
    }
  }
  return momenta;
}

IntegerList read_integers(YamlEntry const& entry, int least, Faults& faults) {
  auto const read = entry.value->kind == Node::Kind::map ? read_range : read_listed;
  return {.values = read(entry, least, faults), .place = faults.place(entry.line)};
}

std::vector<std::size_t> read_time_and_vectors(YamlEntry const& entry, Faults& faults) {
  constexpr int most = 100'000;
  auto const extents = read_tuple(entry, 1, "[48, 120]", faults);
  if (extents.size() == 2 && std::ranges::max(extents) <= most)
    return {extents.begin(), extents.end()};
  if (!extents.empty())
    faults.add(entry.line, "\"shape\" is not nt and the number of vectors",
               fmt::format("write it like [48, 120], with each up to {}", most));
  return {};
}
}  // namespace quarkloom::deck
