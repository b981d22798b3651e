// deck/chains.hpp: the keys that say where to measure: `configs`, `streams` and `time`.
#pragma once
#include "deck/deck.hpp"
#include "deck/entries.hpp"

namespace quarkloom::deck {
/// From whichever of `configs` and `streams` the deck has.
void read_configs(Record const& top, Deck& deck, Faults& faults);

/// Needs deck.configs and deck.point_to_all.
void read_time(YamlEntry const& section, Deck& deck, Faults& faults);

inline constexpr std::string_view time_example = "{sources: [0], separations: {first: 0, last: 8}}";
}  // namespace quarkloom::deck
