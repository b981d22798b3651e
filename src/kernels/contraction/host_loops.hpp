// kernels/contraction/host_loops.hpp: the kernels that are plain loops, on the calling thread.
#pragma once
#include "kernels/contraction/site_work.hpp"
#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
/// Does a share of a step without products.
void combine(Steps const& batch, Step const& step, Share share);

/// Fills the columns in the scratch memory, for the slab's sites from `first` to `end`.
void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t end);
}  // namespace quarkloom::kernels
