// kernels/contraction/host_loops.hpp: runs the Kokkos kernels' bodies on the calling thread.
#pragma once
#include <span>

#include "kernels/contraction/site_work.hpp"
#include "kernels/contraction/work.hpp"

namespace quarkloom::kernels {
/// The most addends that a step may have.
inline constexpr std::size_t most_addends = 8;

/// Does a share of a step without products.
void combine(Steps const& batch, Step const& step, Share share);

void trace(std::span<TraceGroup const> groups, std::size_t elements);

/// Fills the columns in the scratch memory, for the slab's sites from `first` to `end`.
void fill_site_columns(SiteSums const& work, std::size_t first, std::size_t end);
}  // namespace quarkloom::kernels
