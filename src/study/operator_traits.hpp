// study/operator_traits.hpp: what an analysis must know of a deck's operators.
#pragma once
#include <set>

#include "deck/deck.hpp"
#include "physics/traits.hpp"

namespace quarkloom::study {
/// Indices of the deck's operators.
struct VacuumOperators {
  std::set<int> sinks, sources;
};

/// Those of the elements that have a vacuum term: both operators have a neutral term, and their own
/// contractions survive. The element's diagrams then include the product of the two one-point
/// functions, which therefore need no further input. Throws wick::LimitError.
[[nodiscard]] VacuumOperators vacuum_operators(deck::Deck const& deck);

[[nodiscard]] physics::Traits traits_of(deck::Deck const& deck, int index,
                                        VacuumOperators const& vacuum);
}  // namespace quarkloom::study
