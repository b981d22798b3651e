// kernels/elementals/host_steps.hpp: what a CPU does to each vector of a field by itself. The
// vectors are the lanes of its registers, and lie as in a SiteMajor field.
#pragma once
#include <cstddef>

#include "gauge/su3.hpp"

namespace quarkloom::kernels {
/// weight times link times the vectors of one site.
struct Hop {
  gauge::ColourMatrix link;
  Complex weight;
  double const* site;
};

/// Sets a site's vectors to the sum of two hops, or adds that.
void step_site(Hop const& forward, Hop const& backward, std::size_t stride, bool adds,
               double* site);

/// With r = 6 v - h - shift v over some colours of some sites, adds v^dagger r and |r|^2 to `sums`.
/// Both it and `shifts` are a row of real parts and one of imaginary parts, and the norms follow.
void sum_residuals(double const* v, double const* h, std::size_t stride, std::size_t colours,
                   double const* shifts, double* sums);
}  // namespace quarkloom::kernels
