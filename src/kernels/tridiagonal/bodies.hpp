// kernels/tridiagonal/bodies.hpp: cyclic reduction of one chunk in scratch memory. A Kokkos team
// runs it on numbers; a CPU worker runs it alone on packs, with a chunk in each lane.
#pragma once
#include <cfloat>
#include <cmath>
#include <cstddef>

// The workers' file is kept from Kokkos, because nvcc has no vector types.
#include "kernels/back_end/back_end.hpp"

namespace quarkloom::kernels::tridiagonal {
/// The arrays of TridiagonalSystems and the solutions, in any memory.
struct Batch {
  double const *lower, *diagonal, *upper, *right;
  double* solution;
  std::size_t count, length;

  [[nodiscard]] Batch part(std::size_t first, std::size_t systems) const {
    std::size_t const at = first * length;
    return {lower + at, diagonal + at, upper + at, right + at, solution + at, systems, length};
  }

  /// The residual is weighed row by row, so scaling a row or an unknown cannot hide an error.
  /// False if any term is not finite.
  [[nodiscard]] QUARKLOOM_BODY bool row_holds(std::size_t at, bool has_lower,
                                              bool has_upper) const {
    double const before = has_lower ? lower[at] * solution[at - 1] : 0.0;
    double const here = diagonal[at] * solution[at];
    double const after = has_upper ? upper[at] * solution[at + 1] : 0.0;
    double const size = fabs(before) + fabs(here) + fabs(after) + fabs(right[at]);
    return fabs(before + here + after - right[at]) - 1e-12 * size <= DBL_MIN;
  }
};

template <class Number>
struct Rows {
  Number *lower, *diagonal, *upper, *right;

  QUARKLOOM_BODY Rows(Number* memory, std::size_t pitch)
      : lower(memory), diagonal(lower + pitch), upper(diagonal + pitch), right(upper + pitch) {}
};

/// Eliminates the rows between 0 and `last`, half of the rest in each round. That leaves these two
/// coupled to each other and to the neighbouring chunks.
template <class Team, class Number>
QUARKLOOM_BODY void reduce(Team const& team, Rows<Number> const rows, int last) {
  for (int step = 1; step < last; step *= 2) {
    int const first = 2 * step * team.team_rank();
    int const stride = 2 * step * team.team_size();
    for (int gone = first + step; gone < last; gone += stride) {
      Number const inverse = 1.0 / rows.diagonal[gone];
      rows.lower[gone] *= inverse;
      rows.upper[gone] *= inverse;
      rows.right[gone] *= inverse;
    }
    team.team_barrier();
    for (int place = first; place - step < last; place += stride) {
      int const kept = place < last ? place : last;
      Number diagonal = rows.diagonal[kept];
      Number right = rows.right[kept];
      if (int const gone = place - step; gone > 0) {
        Number const coupling = rows.lower[kept];
        diagonal -= coupling * rows.upper[gone];
        right -= coupling * rows.right[gone];
        rows.lower[kept] = -coupling * rows.lower[gone];
      }
      if (int const gone = place + step; gone < last) {
        Number const coupling = rows.upper[kept];
        diagonal -= coupling * rows.lower[gone];
        right -= coupling * rows.right[gone];
        rows.upper[kept] = -coupling * rows.upper[gone];
      }
      rows.diagonal[kept] = diagonal;
      rows.right[kept] = right;
    }
    team.team_barrier();
  }
}

/// For a reduced chunk that is a whole system. Unknowns take the place of `right`.
template <class Number>
QUARKLOOM_BODY void solve_ends(Rows<Number> const rows, int last) {
  Number const inverse = 1.0 / rows.diagonal[0];
  rows.right[0] *= inverse;
  if (last == 0) return;
  Number const upper = rows.upper[0] * inverse;
  rows.right[last] = (rows.right[last] - rows.lower[last] * rows.right[0]) /
                     (rows.diagonal[last] - rows.lower[last] * upper);
  rows.right[0] -= upper * rows.right[last];
}

/// From the unknowns at both ends of a reduced chunk to all the others.
template <class Team, class Number>
QUARKLOOM_BODY void substitute(Team const& team, Rows<Number> const rows, int last) {
  int step = 1;
  while (2 * step < last) step *= 2;
  for (; step > 0; step /= 2) {
    int const stride = 2 * step * team.team_size();
    for (int row = step + 2 * step * team.team_rank(); row < last; row += stride) {
      int const next = row + step < last ? row + step : last;
      rows.right[row] = rows.right[row] - rows.lower[row] * rows.right[row - step] -
                        rows.upper[row] * rows.right[next];
    }
    team.team_barrier();
  }
}

enum class Job : unsigned char {
  solve,     // the chunk is a whole system
  condense,  // write the end rows to the joining system
  expand,    // take the end unknowns from it; reducing again is cheaper than storing the rows
};

/// One job for equally long chunks at the same places in each system.
struct Pass {
  Job job;
  Batch batch;
  std::size_t chunk, first_chunk, chunks;
  int rows;
  double* joining = nullptr;  // five arrays, in the order of Batch
  std::size_t joining_length = 0;

  struct Place {
    std::size_t row, joining_row;
  };

  [[nodiscard]] QUARKLOOM_BODY std::size_t size() const { return batch.count * chunks; }

  [[nodiscard]] QUARKLOOM_BODY Place place(std::size_t item) const {
    std::size_t const system = chunks == 1 ? item : item / chunks;
    std::size_t const index = first_chunk + item - system * chunks;
    return {system * batch.length + index * chunk, system * joining_length + 2 * index};
  }

  [[nodiscard]] QUARKLOOM_BODY double* joining_array(std::size_t index) const {
    return joining + index * batch.count * joining_length;
  }

  /// Trades a reduced chunk's ends with the joining system. Its rows are `spacing` numbers apart.
  QUARKLOOM_BODY void exchange_ends(Rows<double> const from, int spacing, std::size_t at) const {
    for (int end = 0; end < 2 && end < rows; ++end, ++at) {
      int const row = end * (rows - 1) * spacing;
      if (job == Job::expand) {
        from.right[row] = joining_array(4)[at];
      } else {
        joining_array(0)[at] = from.lower[row];
        joining_array(1)[at] = from.diagonal[row];
        joining_array(2)[at] = from.upper[row];
        joining_array(3)[at] = from.right[row];
      }
    }
  }
};

/// Of the system that joins the chunks' end rows.
inline std::size_t joining_length(std::size_t length, std::size_t chunk) {
  return 2 * (length / chunk) + (length % chunk < 2 ? length % chunk : 2);
}

/// The numbers that run_passes needs beside the scratch memory.
inline std::size_t joining_numbers(Batch const& batch, std::size_t chunk) {
  std::size_t rows = 0;
  for (std::size_t length = batch.length; length > chunk; rows += length) {
    length = joining_length(length, chunk);
  }
  return 5 * batch.count * rows;
}

/// Calls run(pass) for each pass of a solution. A joining system that is too long is cut in turn.
template <class Run>
void run_passes(Batch const& batch, std::size_t chunk, double* joining, Run const& run) {
  if (batch.length <= chunk) {
    run(Pass{Job::solve, batch, chunk, 0, 1, static_cast<int>(batch.length)});
    return;
  }
  std::size_t const length = joining_length(batch.length, chunk);
  std::size_t const full = batch.length / chunk;
  auto const run_all = [&](Job job) {
    run(Pass{job, batch, chunk, 0, full, static_cast<int>(chunk), joining, length});
    auto const rest = static_cast<int>(batch.length % chunk);
    if (rest > 0) run(Pass{job, batch, chunk, full, 1, rest, joining, length});
  };
  run_all(Job::condense);
  std::size_t const pitch = batch.count * length;
  Rows<double> const rows(joining, pitch);
  run_passes(Batch{rows.lower, rows.diagonal, rows.upper, rows.right, joining + 4 * pitch,
                   batch.count, length},
             chunk, joining + 5 * pitch, run);
  run_all(Job::expand);
}
}  // namespace quarkloom::kernels::tridiagonal
