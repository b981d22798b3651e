#include "deck/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "deck/definitions.hpp"
#include "deck/entries.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"
#include "deck/text_file.hpp"

namespace quarkloom::deck {
namespace {
/// An empty channel's file has sections without entries.
YamlEntry const* unless_empty(YamlEntry const* section) {
  bool const is_empty = section != nullptr && section->value->kind == Node::Kind::map &&
                        section->value->entries.empty();
  return is_empty ? nullptr : section;
}

std::string as_comment(std::string const& name, std::string const& expression) {
  return fmt::format("#   {}: {}\n", name, expression);
}

void read_included(std::string const& text, Deck& deck, Scope& scope, Algebra& algebra,
                   Faults& faults) {
  Source const source(text, faults);
  YamlEntry const root = read_yaml(source, faults);
  if (root.value->kind != Node::Kind::map) {
    faults.abandon(
        root.line,
        fmt::format("an included file should hold hadrons and operators, but this is {}",
                    describe(*root.value)),
        "write it with `quarkloom operators --irrep ...`, or like those sections of a deck");
  }
  Record const top(root, "an included file", {"hadrons", "operators"}, faults);
  if (top.has_unknown_keys()) scope.definitions_are_missing = true;
  DefinitionSections const sections{unless_empty(top.find("hadrons")),
                                    unless_empty(top.find("operators")), true};
  std::ranges::move(read_definitions(sections, source, scope, algebra, faults),
                    std::back_inserter(deck.operators));
  for (auto const* section : {sections.hadrons, sections.operators}) {
    for (auto const& entry :
         section != nullptr ? std::span(section->value->entries) : std::span<YamlEntry const>()) {
      std::string const expression = without_spaces(entry.value->text);
      bool const is_new =
          scope.included.try_emplace(entry.key, faults.place(entry.line), expression).second;
      if (is_new && section == sections.hadrons)
        deck.included_definitions += as_comment(entry.key, expression);
    }
  }
}
}  // namespace

void read_includes(YamlEntry const& section, Deck& deck, Scope& scope, Algebra& algebra,
                   Faults& faults) {
  auto const items = section.value->kind == Node::Kind::scalar
                         ? std::vector{section}
                         : read_list(section, "[rho-operators.yaml]", faults);
  if (!items) {
    scope.definitions_are_missing = true;
    return;
  }
  std::size_t bytes = deck.text.size();
  for (auto const& item : *items) {
    auto const& path = deck.included.emplace_back(deck.path.parent_path() / item.value->text);
    std::string text;
    try {
      text = read_text(path, quote(item.value->text));
    } catch (InputError const& error) {
      faults.add(item.line, error.problems().front().cause,
                 "give the path of a YAML file, relative to the deck");
      scope.definitions_are_missing = true;
      continue;
    }
    bytes += text.size();
    if (bytes > limits::deck_bytes) {
      faults.abandon(item.line,
                     fmt::format("with this file the deck is larger than the limit of {} bytes",
                                 limits::deck_bytes),
                     "use fewer operators, or split them over several decks");
    }
    Faults own = faults.in_file(path.string());
    read_included(text, deck, scope, algebra, own);
  }
}

void record_included_operators(Deck& deck, Scope const& scope) {
  std::unordered_set<std::string_view> words;
  for (auto const& op : deck.operators) {
    auto const end = op.definition.end();
    for (auto at = op.definition.begin(); at != end;) {
      auto const start = std::find_if(at, end, is_name_character);
      at = std::find_if_not(start, end, is_name_character);
      words.emplace(start, at);
    }
  }
  for (auto const& op : deck.operators) {
    if (words.contains(op.name) && scope.included.contains(op.name))
      deck.included_definitions += as_comment(op.name, without_spaces(op.definition));
  }
}
}  // namespace quarkloom::deck
