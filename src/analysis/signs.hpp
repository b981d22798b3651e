// analysis/signs.hpp: the sign of a meson's backward part, where only the forward half is given.
#pragma once
#include <string>
#include <vector>

#include "analysis/folding.hpp"
#include "analysis/resampling.hpp"

namespace quarkloom::analysis {
/// Fits each of Folded::open_signs as even and as odd, and gives it the shape that is clearly
/// better. Throws InputError if neither is, and the two give different energies.
void settle_signs(Folded& folded, Resampler const& resampler, Options const& options,
                  std::vector<std::string>& notes);
}  // namespace quarkloom::analysis
