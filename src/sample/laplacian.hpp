// sample/laplacian.hpp: the lowest modes of the covariant Laplacian of a time slice.
#pragma once
#include <vector>

#include "gauge/gauge_field.hpp"

namespace quarkloom::sample {
/// [vector, z, y, x, colour]: orthonormal, by rising eigenvalue, with residuals below 1e-12.
/// `vectors` is at most half of all modes.
[[nodiscard]] std::vector<Complex> lowest_modes(gauge::GaugeField const& field, int t, int vectors);

/// The numbers of modes after which the free Laplacian's eigenvalue rises.
[[nodiscard]] std::vector<int> closed_shells(int extent);
}  // namespace quarkloom::sample
