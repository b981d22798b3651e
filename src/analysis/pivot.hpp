// analysis/pivot.hpp: the two times and the space of operators in which a matrix is diagonalised.
#pragma once
#include <string>
#include <vector>

#include "analysis/data.hpp"
#include "analysis/options.hpp"
#include "analysis/pencil.hpp"
#include "analysis/resampling.hpp"
#include "analysis/shape.hpp"

namespace quarkloom::analysis {
/// The hermitian part of folded data without the vacuum term, for each row of Resampler::means().
[[nodiscard]] std::vector<Matrix> resampled_matrices(Data const& data, std::size_t time,
                                                     Resampler const& resampler);

/// Whether the matrix is hermitian within its errors, or nearly.
[[nodiscard]] bool is_hermitian(Data const& data, Resampler const& resampler);

struct Pivot {
  std::size_t reference = 0;  // positions in the separations
  std::size_t diagonalization = 0;
  std::vector<Matrix> references;  // as resampled_matrices() gives them
  std::vector<Vector> basis;       // where the reference matrix is positive beyond its noise
  bool singular = false;           // some direction vanishes exactly
  std::vector<Eigenpair> states;   // of the mean, from the ground state up
  int clear_states = 0;            // those that are far above the noise
};

/// Takes times as late as the signal allows, where higher states have decayed most.
/// Throws InputError for a singular matrix, unless the options give the number of states, for one
/// without signal, and for times in the options that the data lack.
[[nodiscard]] Pivot choose_pivot(Data const& data, Shape const& shape, Resampler const& resampler,
                                 Options const& options);

/// The choices just before and after the one that was made, unless the options made it.
[[nodiscard]] std::vector<Pivot> neighbours_of(Pivot const& pivot, Data const& data,
                                               Shape const& shape, Resampler const& resampler,
                                               Options const& options);
}  // namespace quarkloom::analysis
