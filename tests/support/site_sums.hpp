// support/site_sums.hpp: local elementals straight from their definition.
#pragma once
#include <vector>

#include "formats/eigenvector_data.hpp"
#include "physics/operator.hpp"

namespace quarkloom::support {
/// Orthonormal on each time slice.
[[nodiscard]] formats::EigenvectorData random_eigenvectors(formats::EigenvectorShape const& shape,
                                                           unsigned seed);

/// [t, i, j] or [t, i, j, k], with no use of any symmetry.
[[nodiscard]] std::vector<Complex> sum_over_sites(formats::EigenvectorData const& data,
                                                  physics::Elemental const& elemental);
}  // namespace quarkloom::support
