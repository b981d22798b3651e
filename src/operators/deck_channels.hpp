// operators/deck_channels.hpp: turns a deck's channels into its operators and correlators.
#pragma once
#include "deck/deck.hpp"

namespace quarkloom::operators {
/// Appends a correlator for each momentum and irrep of each channel, and then those of their single
/// hadrons, by name. Adds every fault to `problems`, and leaves out the channel that has it.
void add_channels(deck::Deck& deck, Problems& problems);
}  // namespace quarkloom::operators
