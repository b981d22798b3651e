// wick/pairings.hpp: Wick's theorem for the flavors of one product at the sink and one at the
// source.
#pragma once
#include <functional>

#include "tensor/network.hpp"
#include "wick/patterns.hpp"
#include "wick/sources.hpp"

namespace quarkloom::wick {
/// The number of ways to pair each quark with an antiquark of its flavor.
[[nodiscard]] double count_pairings(Content const& sink, Content const& source);

/// Calls visit(weight, network). The vertices are the sink's hadrons, then the source's. A current
/// that closes on itself is left out.
///
/// Equal sorted quarks of a hadron can change places, so pairings with the same number of
/// lines of each flavor between each two hadrons are equal. Only one of them is visited, and its
/// weight is its sign times their number. Three nucleons have 77 such where they have 2,880
/// pairings.
void for_each_pairing(Content const& sink, Content const& source, Sources& sources,
                      std::function<void(double, tensor::Network const&)> const& visit);
}  // namespace quarkloom::wick
