#include "deck/chains.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "deck/integers.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"
#include "deck/propagators.hpp"

namespace quarkloom::deck {
namespace {
void read_streams(YamlEntry const& section, Deck& deck, Faults& faults) {
  if (!expect(section, Node::Kind::map, "{r0: {first: 1, last: 400}, r1: [1, 2]}", faults)) return;
  for (auto const& entry : section.value->entries) {
    auto const& name = entry.key;
    if (name.empty() || name.size() > limits::name_length || name.starts_with('-') ||
        !std::ranges::all_of(name, [](char c) { return is_name_character(c) || c == '-'; })) {
      faults.add(entry.line, fmt::format("{} is not a valid stream name", quote(name)),
                 "use ASCII letters, digits, _ and -");
      continue;
    }
    for (int const number : read_integers(entry, 0, faults).values)
      deck.configs.values.emplace_back(number, name);
    if (deck.configs.values.size() > limits::list_length) {
      faults.abandon(entry.line,
                     fmt::format("the streams have more configurations than the limit of {}",
                                 limits::list_length),
                     "split them over several decks");
    }
  }
}

SourceList read_sources(YamlEntry const* entry, Faults& faults) {
  if (entry == nullptr) return {};
  if (entry->value->text == "stored") return {{{}, faults.place(entry->line)}, true};
  return {read_integers(*entry, 0, faults)};
}

void read_offset_map(YamlEntry const& map, std::string const& stream, ConfigTable& table,
                     Faults& faults) {
  for (auto const& entry : map.value->entries) {
    if (stream.empty() && entry.value->kind == Node::Kind::map) {
      read_offset_map(entry, entry.key, table, faults);
      continue;
    }
    auto const number = to_integer(entry.key);
    auto const offset = read_integer(entry, any_integer, faults);
    if (!number) {
      faults.add(entry.line,
                 fmt::format("{} in \"offsets\" is not a configuration", quote(entry.key)),
                 "write them like {100: 3, 120: 17}, or by stream like {r0: {1: 3, 2: 17}}");
    } else if (offset && !table.try_emplace({*number, stream}, *offset).second) {
      faults.add(entry.line, fmt::format("configuration {} is repeated in \"offsets\"", *number),
                 "give it one offset");
    }
  }
}

void read_offsets(YamlEntry const& entry, Deck& deck, Faults& faults) {
  if (deck.sources.is_stored || deck.backward.is_stored) {
    faults.add(entry.line, "stored source times take no offsets", "remove one of the two");
    return;
  }
  Offsets offsets{.place = faults.place(entry.line)};
  std::size_t const earlier = faults.count();
  if (entry.value->kind == Node::Kind::scalar) {
    offsets.file = deck.included.emplace_back(deck.path.parent_path() / entry.value->text);
  } else if (expect(entry, Node::Kind::map,
                    "{100: 3, 120: 17}, or as the path of a file with those two columns", faults)) {
    read_offset_map(entry, "", offsets.table, faults);
  }
  if (faults.count() == earlier) deck.offsets = std::move(offsets);
}
}  // namespace

void read_configs(Record const& top, Deck& deck, Faults& faults) {
  if (auto const* streams = top.find("streams")) {
    if (auto const* configs = top.find("configs"))
      faults.add(configs->line, "the deck has both configs and streams",
                 "remove configs: each stream lists its own");
    deck.has_streams = true;
    deck.configs.place = faults.place(streams->line);
    read_streams(*streams, deck, faults);
  } else if (top.misspells("streams")) {
    deck.has_streams = true;
  } else if (auto const* configs = top.require("configs", "[100]")) {
    auto const [numbers, place] = read_integers(*configs, 0, faults);
    deck.configs = {{numbers.begin(), numbers.end()}, place};
  }
}

void read_time(YamlEntry const& section, Deck& deck, Faults& faults) {
  if (!expect(section, Node::Kind::map, time_example, faults)) return;
  Record const time(section, "\"time\"",
                    {"sources", "backward", "offsets", "separations", "insertions"}, faults);
  if (deck.point_to_all) {
    for (auto const* key : {"sources", "backward", "offsets"})
      refuse_with_propagators(time.find(key), faults);
    deck.sources = {{{0}, faults.place(section.line)}};
  } else {
    bool const has_backward = time.find("backward") != nullptr || time.misspells("backward");
    deck.sources =
        read_sources(has_backward ? time.find("sources") : time.require("sources", "[0]"), faults);
    deck.backward = read_sources(time.find("backward"), faults);
    if (auto const* offsets = time.find("offsets")) read_offsets(*offsets, deck, faults);
  }
  if (auto const* separations = time.require("separations", "{first: 0, last: 8}")) {
    deck.separations = read_integers(*separations, any_integer, faults);
  }
}
}  // namespace quarkloom::deck
