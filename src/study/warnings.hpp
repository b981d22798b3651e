// study/warnings.hpp: what is allowed in a deck, but is probably a slip.
#pragma once
#include <vector>

#include "deck/deck.hpp"

namespace quarkloom::study {
[[nodiscard]] std::vector<Problem> find_slips(deck::Deck const& deck);
}  // namespace quarkloom::study
