// study/source_times.hpp: applies a deck's offsets and stored source times to one configuration.
#pragma once
#include <optional>
#include <span>

#include "deck/deck.hpp"
#include "study/stochastic/pools.hpp"
#include "study/times.hpp"

namespace quarkloom::study {
/// What an output shows. Its inputs may be gone.
struct EarlierTimes {
  int nt = 0;
  Times times;
};

/// As the deck lists them.
[[nodiscard]] Times written_times(deck::Deck const& deck);

/// Stored times are those that all the `quarks` and `pools` have, and the earlier ones. Looks at
/// their files only if it must. Throws InputError.
[[nodiscard]] Times find_times(deck::Deck const& deck, std::span<int const> quarks,
                               PoolUses const& pools, Config const& config,
                               std::optional<EarlierTimes> const& earlier);
}  // namespace quarkloom::study
