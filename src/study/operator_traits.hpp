// study/operator_traits.hpp: what an analysis must know of a deck's operators.
#pragma once
#include <map>
#include <set>

#include "deck/deck.hpp"
#include "physics/traits.hpp"

namespace quarkloom::study {
/// Indices of the deck's operators.
struct VacuumOperators {
  std::set<int> sinks, sources;
  /// The correlators that are the mean of several matrices, one of which has a vacuum term. That is
  /// no product of two one-point functions, so none are computed for it.
  std::set<std::size_t> averages;
};

/// Those of the elements that have a vacuum term: both operators have a neutral term, and their own
/// contractions survive. The element's diagrams then include the product of the two one-point
/// functions, which therefore need no further input. Throws wick::LimitError.
[[nodiscard]] VacuumOperators vacuum_operators(deck::Deck const& deck);

/// Of each operator that names a row or column. They hold for its partners in averages too.
[[nodiscard]] std::map<int, physics::Traits> traits_of(deck::Deck const& deck,
                                                       VacuumOperators const& vacuum);
}  // namespace quarkloom::study
