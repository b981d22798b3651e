// kernels/tridiagonal/tridiagonal.hpp: solves batches of tridiagonal systems by chunked cyclic
// reduction.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace quarkloom::kernels {
/// Systems of one length, one after another. Row k of each reads
///   lower[k] x[k-1] + diagonal[k] x[k] + upper[k] x[k+1] = right[k],
/// so a system's first `lower` and last `upper` are ignored.
struct TridiagonalSystems {
  TridiagonalSystems(std::size_t systems, std::size_t rows)
      : count(systems),
        length(rows),
        lower(systems * rows),
        diagonal(lower),
        upper(lower),
        right(lower) {}

  std::size_t count, length;
  std::vector<double> lower, diagonal, upper, right;
};

enum class TridiagonalPath : std::uint8_t {
  automatic,  // teams for a large batch on a GPU, otherwise workers
  workers,    // CPU threads, with a chunk in each lane of a vector register
  teams,      // Kokkos teams in the default execution space, with a chunk each
};

struct TridiagonalOptions {
  static constexpr std::size_t shortest_chunk = 4, longest_chunk = 512;

  int threads = 1;  // the result does not depend on it
  TridiagonalPath path = TridiagonalPath::automatic;
  std::size_t chunk = 0;  // rows in scratch memory at once; 0 suits the path
  int team_size = 0;      // at most; 0 suits the execution space
};

enum class Solved : std::uint8_t {
  by_reduction,  // and every row's residual is below 1e-12 of the size of its terms
  by_pivoting,   // because the reduction missed that
  singular,      // a pivot was zero or a result not finite; the solution is filled with NaN
};

/// Says how each system was solved. Several threads may call it at once. Throws
/// std::invalid_argument if sizes disagree or the chunk is out of range.
[[nodiscard]] std::vector<Solved> solve_tridiagonal(TridiagonalSystems const& systems,
                                                    std::span<double> solutions,
                                                    TridiagonalOptions const& options = {});
}  // namespace quarkloom::kernels
