// deck/currents/currents.hpp: the sections `currents` and `inserted`, and the correlators that use
// them. See docs/three-point.md.
#pragma once
#include "deck/deck.hpp"
#include "deck/entries.hpp"
#include "deck/scope.hpp"

namespace quarkloom::deck {
/// Follows all other sections. Moves the correlators with currents to `deck.three_point`.
void read_currents(Record const& top, Deck& deck, Scope& scope, Algebra& algebra, Faults& faults);

void read_inserted(YamlEntry const& section, Deck& deck, Faults& faults);

/// Null if the map has no such key.
[[nodiscard]] YamlEntry const* find_key(YamlEntry const* map, std::string_view key);
}  // namespace quarkloom::deck
