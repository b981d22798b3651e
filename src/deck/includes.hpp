// deck/includes.hpp: the `include` key, which takes hadrons and operators from other files.
#pragma once
#include "deck/deck.hpp"
#include "deck/faults.hpp"
#include "deck/scope.hpp"
#include "deck/yaml_tree.hpp"

namespace quarkloom::deck {
/// Adds the files' definitions to `scope`, and their operators and paths to `deck`.
void read_includes(YamlEntry const& section, Deck& deck, Scope& scope, Algebra& algebra,
                   Faults& faults);

/// An output holds the definitions of its correlators' operators. This adds to the deck's record
/// the included operators from which other definitions are built.
void record_included_operators(Deck& deck, Scope const& scope);
}  // namespace quarkloom::deck
