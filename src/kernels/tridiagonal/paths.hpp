// kernels/tridiagonal/paths.hpp: the two ways to run the reduction and its residual check. Both
// take a batch in host memory, and mark the systems that fail the check as Solved::by_pivoting.
#pragma once
#include "kernels/tridiagonal/bodies.hpp"
#include "kernels/tridiagonal/tridiagonal.hpp"

namespace quarkloom::kernels::tridiagonal {
/// On the calling thread, without Kokkos's runtime.
void reduce_as_worker(Batch const& batch, TridiagonalOptions const& options, Solved* outcomes);

void reduce_in_teams(Batch const& batch, TridiagonalOptions const& options, Solved* outcomes);
}  // namespace quarkloom::kernels::tridiagonal
