#include "deck/entries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "deck/limits.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
using Kind = Node::Kind;

std::string_view name_of(Kind kind) {
  if (kind == Kind::list) return "a list";
  return kind == Kind::map ? "a map of keys and values" : "a single value";
}

bool is_empty(Node const& node) {
  return node.entries.empty() && std::ranges::all_of(node.text, is_space);
}
}  // namespace

std::string describe(Node const& node) {
  if (is_empty(node)) return "empty";
  return node.kind == Kind::scalar ? quote(node.text) : std::string(name_of(node.kind));
}

bool expect(YamlEntry const& entry, Kind kind, std::string_view example, Faults& faults) {
  if (entry.value->kind == kind && !is_empty(*entry.value)) return true;
  faults.add(entry.line,
             fmt::format("{} should be {}, but is {}", quote(entry.key), name_of(kind),
                         describe(*entry.value)),
             fmt::format("write it like {}", example));
  return false;
}

std::optional<std::vector<YamlEntry>> read_list(YamlEntry const& entry, std::string_view example,
                                                Faults& faults) {
  if (!expect(entry, Kind::list, example, faults)) return std::nullopt;
  if (entry.value->entries.size() > limits::list_length) {
    faults.add(entry.line,
               fmt::format("{} has more entries than the limit of {}", quote(entry.key),
                           limits::list_length),
               "split the work over several decks");
    return std::nullopt;
  }
  auto items = entry.value->entries;
  bool sound = true;
  for (auto& item : items) {
    item.key = entry.key;
    if (item.value->kind == Kind::scalar) continue;
    sound = false;
    // An empty item has no line of its own.
    faults.add(item.value->kind == Kind::null ? entry.line : item.line,
               fmt::format("an entry of {} is {}", quote(entry.key), describe(*item.value)),
               fmt::format("write the list like {}", example));
  }
  if (!sound) return std::nullopt;
  return items;
}

void report_repeat(YamlEntry const& item, Faults& faults) {
  faults.add(item.line,
             fmt::format("{} is repeated in {}", quote(item.value->text), quote(item.key)),
             "list it once");
}

std::optional<bool> read_boolean(YamlEntry const& entry, Faults& faults) {
  auto const& text = entry.value->text;
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  faults.add(entry.line, fmt::format("{} is {}", quote(entry.key), describe(*entry.value)),
             "write true or false");
  return std::nullopt;
}

Record::Record(YamlEntry const& map, std::string title, std::vector<std::string_view> const& keys,
               Faults& faults)
    : entries_(map.value->entries), line_(map.line), title_(std::move(title)), faults_(faults) {
  for (auto const& entry : entries_) {
    if (std::ranges::find(keys, entry.key) != keys.end()) continue;
    has_unknown_keys_ = true;
    // In {first:0}, YAML takes the value for a part of the key.
    auto const stem = std::string_view(entry.key).substr(0, entry.key.find(':'));
    if (auto const meant = nearest(stem, keys)) misspelt_.push_back(*meant);
    faults.add(entry.line, fmt::format("unknown key {} in {}", quote(entry.key), title_),
               stem.size() < entry.key.size()
                   ? "put a space after the colon"
                   : suggest(stem, keys, fmt::format("use one of {}", fmt::join(keys, ", "))));
  }
}

YamlEntry const* Record::find(std::string_view key) const {
  auto const found = std::ranges::find(entries_, key, &YamlEntry::key);
  return found == entries_.end() ? nullptr : &*found;
}

YamlEntry const* Record::require(std::string_view key, std::string_view example) const {
  auto const* entry = find(key);
  if (entry == nullptr && !misspells(key)) {
    faults_.add(line_, fmt::format("the key {} is missing from {}", quote(key), title_),
                fmt::format("add it, like {}: {}", key, example));
  }
  return entry;
}

bool Record::misspells(std::string_view key) const {
  return std::ranges::find(misspelt_, key) != misspelt_.end();
}
}  // namespace quarkloom::deck
