// study/used_spins.hpp: which spin blocks of a quark's file a study depends on.
#pragma once
#include <optional>

#include "deck/deck.hpp"
#include "physics/spin.hpp"
#include "wick/expand.hpp"

namespace quarkloom::study {
/// Follows from the diagrams alone, and so not from the plan. Without a quark, those of all
/// inserted lines.
[[nodiscard]] physics::UsedSpins used_spins(wick::Expansion const& expansion,
                                            std::optional<int> quark, deck::Deck const& deck);
}  // namespace quarkloom::study
