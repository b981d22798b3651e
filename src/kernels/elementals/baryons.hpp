// kernels/elementals/baryons.hpp: one baryon elemental of a time slice, at all its momenta.
#pragma once
#include <string>

#include "kernels/elementals/elementals.hpp"

namespace quarkloom::kernels {
/// The name must be among physics::stored_names().
[[nodiscard]] BaryonLayout layout_of(std::string const& name, std::size_t vectors);

/// Sets [momentum, entry]. Takes a field for each derivative.
void compute_baryons(ElementalKernels& kernels, std::string const& name, std::size_t vectors,
                     std::span<Triple const> momenta, std::span<Complex> result);
}  // namespace quarkloom::kernels
