// deck/noises/noises.hpp: the keys of a quark with stochastic lines. See docs/stochastic.md.
#pragma once
#include "deck/deck.hpp"
#include "deck/entries.hpp"

namespace quarkloom::deck {
[[nodiscard]] bool has_solutions(YamlEntry const& quark);

/// For the last quark of the deck, once it has its flavors. Adds its pools to the deck.
void read_noises(Record const& record, Deck& deck, Faults& faults);
}  // namespace quarkloom::deck
