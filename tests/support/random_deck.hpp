// support/random_deck.hpp: seeded decks for property tests.
#pragma once
#include <string>

#include "support/data.hpp"

namespace quarkloom::support {
/// A valid deck for configuration 1, small enough for brute_force(). Its operators have up to three
/// mesons, two baryons, or a baryon and a meson, and nearly all share their net flavor, so that few
/// entries vanish. Its separations may be zero or negative, and cross the boundary of `nt` slices.
[[nodiscard]] std::string random_deck(unsigned seed, int nt = Shape{}.nt,
                                      bool has_derivatives = false);
}  // namespace quarkloom::support
