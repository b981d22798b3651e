// deck/propagators.hpp: the keys and rules of decks with point-to-all propagators.
#pragma once
#include <optional>

#include "deck/deck.hpp"
#include "deck/entries.hpp"

namespace quarkloom::deck {
[[nodiscard]] bool has_propagator(YamlEntry const& quark);

/// `record` is a quark that has one.
[[nodiscard]] Propagator read_propagator(Record const& record, Deck const& deck, Faults& faults);

/// Nothing if `entry` is null or faulty.
[[nodiscard]] std::optional<physics::Boundary> read_boundary(YamlEntry const* entry,
                                                             Faults& faults);

/// Reports `entry`, unless it is null, as a key that only distillation has.
void refuse_with_propagators(YamlEntry const* entry, Faults& faults);
}  // namespace quarkloom::deck
