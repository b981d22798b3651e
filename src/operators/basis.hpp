// operators/basis.hpp: all single hadrons of one flavor, as multiplets of a continuum spin J.
//
// Derivatives are coupled to L, the quarks' spins to S, and the two to J. See docs/operators.md.
#pragma once
#include <vector>

#include "operators/multiplet.hpp"

namespace quarkloom::operators {
/// Those with the flavor of `example`, and with exactly this many derivatives. They are
/// independent.
[[nodiscard]] std::vector<Multiplet> make_basis(Multiplet const& example, int derivatives);
}  // namespace quarkloom::operators
