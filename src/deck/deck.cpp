#include "deck/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "deck/chains.hpp"
#include "deck/channels.hpp"
#include "deck/correlators.hpp"
#include "deck/currents/currents.hpp"
#include "deck/definitions.hpp"
#include "deck/entries.hpp"
#include "deck/includes.hpp"
#include "deck/input_formats.hpp"
#include "deck/integers.hpp"
#include "deck/names.hpp"
#include "deck/path_pattern.hpp"
#include "deck/propagators.hpp"
#include "deck/quarks.hpp"
#include "deck/text_file.hpp"

namespace quarkloom::deck {
namespace {
physics::Vouched read_vouched(YamlEntry const& entry, Faults& faults) {
  physics::Vouched vouched;
  auto const items = read_list(entry, "[zeros, conventions]", faults);
  for (auto const& item : items.value_or(std::vector<YamlEntry>{})) {
    auto const& name = item.value->text;
    if (name != "zeros" && name != "conventions") {
      faults.add(item.line, fmt::format("\"vouch_for\" lists {}", describe(*item.value)),
                 suggest(name, {"zeros", "conventions"}, "list zeros, conventions or both"));
    } else if (std::exchange(name == "zeros" ? vouched.zeros : vouched.conventions, true)) {
      report_repeat(item, faults);
    }
  }
  return vouched;
}

void read_sections(Deck& deck, bool follows_includes, Faults& faults) {
  Source const source(deck.text, faults);
  YamlEntry const root = read_yaml(source, faults);
  if (root.value->kind != Node::Kind::map) {
    faults.abandon(root.line,
                   fmt::format("the deck should be a map of keys and values, but is {}",
                               describe(*root.value)),
                   "start from one of the examples in input/");
  }
  Record const top(
      root, "the deck",
      {"configs", "streams", "quarks", "elementals", "vectors", "include", "hadrons", "operators",
       "correlators", "channels", "time", "output", "vouch_for", "currents", "inserted"},
      faults);
  read_configs(top, deck, faults);

  Algebra algebra;
  Scope scope;
  auto const* quarks =
      top.require("quarks", "{light: {flavors: [u, d], perambulators: \"light_{cfg}.h5\"}}");
  scope.flavors_are_missing = quarks == nullptr;
  if (quarks != nullptr) read_quarks(*quarks, deck, scope, faults);

  if (deck.point_to_all) {
    refuse_with_propagators(top.find("elementals"), faults);
    refuse_with_propagators(top.find("vectors"), faults);
  } else {
    if (auto const* elementals = top.require("elementals", "elementals_{cfg}.h5")) {
      read_elementals(*elementals, deck, faults);
    }
    if (auto const* vectors = top.find("vectors")) {
      deck.vectors = read_integer(*vectors, 1, faults);
      deck.vectors_place = faults.place(vectors->line);
    }
  }

  if (auto const* entry = top.find("vouch_for")) deck.vouched = read_vouched(*entry, faults);

  auto const* include = top.find("include");
  if (include != nullptr && follows_includes) read_includes(*include, deck, scope, algebra, faults);
  if (include != nullptr && !follows_includes) scope.definitions_are_missing = true;
  auto const* channels = top.find("channels");
  bool const has_channels = channels != nullptr || top.misspells("channels");
  bool const are_optional = has_channels || include != nullptr || top.misspells("include");
  if (top.misspells("include")) scope.definitions_are_missing = true;
  auto const section = [&](std::string_view key, std::string_view example) {
    return are_optional ? top.find(key) : top.require(key, example);
  };
  std::ranges::move(read_definitions({section("hadrons", "{pip: \"meson(dbar, g5, u)\"}"),
                                      section("operators", "{pion: \"pip(0,0,0)\"}"), are_optional},
                                     source, scope, algebra, faults),
                    std::back_inserter(deck.operators));
  if (include != nullptr) record_included_operators(deck, scope);
  if (auto const* correlators = has_channels
                                    ? top.find("correlators")
                                    : top.require("correlators", "{pion: {operators: [pion]}}")) {
    deck.correlators = read_correlators(*correlators, deck.operators, scope, faults);
  }
  if (channels != nullptr) read_channels(*channels, deck, faults);
  if (scope.flavors_are_missing) deck.channels.clear();
  if (auto const* time = top.require("time", time_example)) {
    read_time(*time, deck, faults);
  }
  if (auto const* inserted = top.find("inserted")) read_inserted(*inserted, deck, faults);
  read_currents(top, deck, scope, algebra, faults);
  if (auto const* output = top.require("output", "out/correlators_{cfg}.h5")) {
    deck.output = read_output(*output, deck, faults);
  }
}

}  // namespace

std::vector<Matrix> Correlator::matrices() const {
  std::vector<Matrix> all{{sinks, sources}};
  all.insert(all.end(), partners.begin(), partners.end());
  return all;
}

Deck parse(std::string text, std::filesystem::path const& path, Problems& problems,
           bool follows_includes) {
  Deck deck{.path = path, .text = std::move(text)};
  Faults faults(path.string(), problems);
  try {
    read_sections(deck, follows_includes, faults);
  } catch (Abandoned const&) {
    return {.path = path, .text = std::move(deck.text)};
  }
  return deck;
}

Deck load(std::filesystem::path const& path, Problems& problems) {
  return parse(read_text(path, "the deck"), path, problems, true);
}
}  // namespace quarkloom::deck
