// deck/channels.hpp: the `channels` section. operators/deck_channels.hpp makes their correlators.
#pragma once
#include "deck/deck.hpp"
#include "deck/entries.hpp"

namespace quarkloom::deck {
/// Leaves out a channel that is faulty.
void read_channels(YamlEntry const& section, Deck& deck, Faults& faults);
}  // namespace quarkloom::deck
