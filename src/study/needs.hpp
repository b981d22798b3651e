// study/needs.hpp: a deck's quarks and elementals, as the readers take them.
#pragma once
#include "deck/deck.hpp"
#include "inputs/inputs.hpp"
#include "inputs/propagators.hpp"

namespace quarkloom::study {
/// Without its lines and flavors. If it has a file for each source time, that of `source_time` is
/// opened first.
[[nodiscard]] inputs::QuarkNeeds quark_needs(deck::Quark const& quark, Config const& config,
                                             int source_time);
[[nodiscard]] inputs::PropagatorNeeds propagator_needs(deck::Quark const& quark,
                                                       Config const& config);

[[nodiscard]] inputs::PropagatorNeeds propagator_needs(deck::Inserted const& line,
                                                       Config const& config);

/// What the elementals of the first configuration that has any declare. All files are then held to
/// it. Without files, names are taken to mean what `quarkloom elementals` gives them.
[[nodiscard]] physics::DeclaredDerivatives declared_derivatives(deck::Deck const& deck);
}  // namespace quarkloom::study
