#include "deck/quarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "deck/entries.hpp"
#include "deck/input_formats.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"
#include "deck/noises/noises.hpp"
#include "deck/propagators.hpp"

namespace quarkloom::deck {
namespace {
/// Reports a flavor whose name, or bar form, means something else already.
bool check_flavor(YamlEntry const& item, Deck const& deck, Scope const& scope, Faults& faults) {
  auto const& name = item.value->text;
  if (!check_identifier(name, "flavor", item.line, faults)) return false;
  if (is_built_in(name)) {
    faults.add(item.line, fmt::format("the flavor {} has a reserved name", quote(name)),
               "rename the flavor");
    return false;
  }
  auto clash = scope.fields.find(name);
  if (clash == scope.fields.end()) clash = scope.fields.find(name + "bar");
  if (clash == scope.fields.end()) return true;

  auto const& other = deck.flavors[clash->second.flavor];
  if (other.name != name) {
    faults.add(item.line,
               fmt::format("of the flavors {} and {}, one is the bar form of the other",
                           quote(other.name), quote(name)),
               "list only quarks; each flavor brings its antiquark");
  } else if (other.quark + 1 == std::ssize(deck.quarks)) {
    report_repeat(item, faults);
  } else {
    faults.add(item.line,
               fmt::format("the flavor {} belongs to the quark {} already", quote(name),
                           quote(deck.quarks[other.quark].name)),
               "list each flavor under one quark only");
  }
  return false;
}

/// Gives the flavors to the last quark of the deck.
void read_flavors(YamlEntry const* entry, Deck& deck, Scope& scope, Faults& faults) {
  auto const items = entry != nullptr ? read_list(*entry, "[u, d]", faults) : std::nullopt;
  if (!items || entry->repeated) scope.flavors_are_missing = true;
  if (!items) return;
  for (auto const& item : *items) {
    auto const& name = item.value->text;
    if (!check_flavor(item, deck, scope, faults)) {
      scope.flavors_are_missing = true;
      continue;
    }
    int const index = static_cast<int>(deck.flavors.size());
    deck.flavors.push_back({.name = name, .quark = static_cast<int>(deck.quarks.size()) - 1});
    scope.fields[name] = {.flavor = index, .bar = false};
    scope.fields[name + "bar"] = {.flavor = index, .bar = true};
  }
}

void read_quark(YamlEntry const& entry, Deck& deck, Scope& scope, Faults& faults) {
  if (!check_identifier(entry.key, "quark", entry.line, faults) ||
      !expect(entry, Node::Kind::map, "{flavors: [u, d], perambulators: \"light_{cfg}.h5\"}",
              faults)) {
    scope.flavors_are_missing = true;
    return;
  }
  bool const is_point = has_propagator(entry);
  std::vector<std::string_view> keys{"flavors", "perambulators", "format",       "time_boundary",
                                     "shape",   "g5_hermitian",  "annihilation", "lines"};
  if (has_solutions(entry))
    keys = {"flavors", "solutions",      "noises",        "lines", "dilution",     "conjugates",
            "format",  "random_vectors", "time_boundary", "shape", "g5_hermitian", "annihilation"};
  if (is_point)
    keys = {"flavors",       "propagator",   "dataset",     "source",
            "time_boundary", "g5_hermitian", "annihilation"};
  Record const record(entry, "the quark " + quote(entry.key), keys, faults);
  Quark quark{.name = entry.key, .place = faults.place(entry.line)};
  if (is_point) {
    quark.propagator = read_propagator(record, deck, faults);
  } else if (deck.point_to_all) {
    faults.add(entry.line,
               fmt::format("the quark {} has no propagator, but another has", quote(entry.key)),
               "give all quarks propagators, or all perambulators");
  } else if (!has_solutions(entry)) {
    read_perambulators(record, deck, quark, faults);
  }
  if (auto const* flag = record.find("g5_hermitian")) {
    quark.g5_hermitian = read_boolean(*flag, faults).value_or(true);
  }
  if (auto const* flag = record.find("annihilation"))
    quark.annihilates = read_boolean(*flag, faults).value_or(true);
  deck.quarks.push_back(std::move(quark));
  read_flavors(record.require("flavors", "[u, d]"), deck, scope, faults);
  if (!deck.point_to_all) read_noises(record, deck, faults);
}
}  // namespace

void read_quarks(YamlEntry const& section, Deck& deck, Scope& scope, Faults& faults) {
  if (!expect(section, Node::Kind::map,
              "light: {flavors: [u, d], perambulators: \"light_{cfg}.h5\"}, on an indented line",
              faults)) {
    scope.flavors_are_missing = true;
    return;
  }
  auto const& quarks = section.value->entries;
  std::size_t const files = (quarks.size() + 1) * deck.configs.values.size();
  if (files > limits::input_files) {
    faults.abandon(section.line,
                   fmt::format("the deck names {} input files, more than the limit of {}", files,
                               limits::input_files),
                   "split the configurations over several decks");
  }
  deck.point_to_all = std::ranges::any_of(quarks, has_propagator);
  for (auto const& quark : quarks) {
    if (section.repeated || quark.repeated) scope.flavors_are_missing = true;
    read_quark(quark, deck, scope, faults);
  }
}
}  // namespace quarkloom::deck
