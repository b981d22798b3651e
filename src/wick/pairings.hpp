// wick/pairings.hpp: Wick's theorem for one pattern at the sink and one at the source.
#pragma once
#include <functional>

#include "tensor/network.hpp"
#include "wick/patterns.hpp"
#include "wick/sources.hpp"

namespace quarkloom::wick {
/// The number of ways to pair each quark with an antiquark of its flavor.
[[nodiscard]] double count_pairings(Pattern const& sink, Pattern const& source);

/// Calls visit(sign, network) for each. The vertices are the sink's hadrons, then the source's.
void for_each_pairing(Pattern const& sink, Pattern const& source, Sources& sources,
                      std::function<void(int, tensor::Network const&)> const& visit);
}  // namespace quarkloom::wick
