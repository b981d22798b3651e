// support/site_sums.hpp: elementals straight from their definition.
#pragma once
#include <vector>

#include "formats/eigenvector_data.hpp"
#include "gauge/gauge_field.hpp"
#include "physics/operator.hpp"

namespace quarkloom::support {
/// Orthonormal on each time slice.
[[nodiscard]] formats::EigenvectorData random_eigenvectors(formats::EigenvectorShape const& shape,
                                                           unsigned seed);

/// [t, i, j] or [t, i, j, k], with no use of any symmetry.
[[nodiscard]] std::vector<Complex> sum_over_sites(formats::EigenvectorData const& data,
                                                  physics::Elemental const& elemental);

/// Likewise with derivatives, along these links as they are.
[[nodiscard]] std::vector<Complex> sum_over_sites(formats::EigenvectorData const& data,
                                                  gauge::GaugeField const& field,
                                                  physics::Elemental const& elemental);

/// Links of SU(3) that are far from smooth.
[[nodiscard]] gauge::GaugeField random_links(gauge::Extents const& lattice, int nt, unsigned seed);
}  // namespace quarkloom::support
