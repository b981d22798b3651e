// deck/input_formats.hpp: the keys that name distillation inputs, in any program's format.
#pragma once
#include "deck/deck.hpp"
#include "deck/entries.hpp"

namespace quarkloom::deck {
/// Sets quark.perambulators and quark.layout. Any fault leaves the path empty, so that no file is
/// read on a wrong description.
void read_perambulators(Record const& record, Deck const& deck, Quark& quark, Faults& faults);

/// Likewise for the `elementals` section, which is a path or a map.
void read_elementals(YamlEntry const& section, Deck& deck, Faults& faults);
}  // namespace quarkloom::deck
