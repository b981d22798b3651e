// deck/quarks.hpp: the `quarks` section.
#pragma once
#include "deck/deck.hpp"
#include "deck/faults.hpp"
#include "deck/scope.hpp"
#include "deck/yaml_tree.hpp"

namespace quarkloom::deck {
/// Fills deck.quarks and deck.flavors, and declares the flavors in `scope`. Needs deck.configs.
void read_quarks(YamlEntry const& section, Deck& deck, Scope& scope, Faults& faults);
}  // namespace quarkloom::deck
