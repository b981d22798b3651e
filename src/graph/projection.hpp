// graph/projection.hpp: from the values of connected networks to the operators' matrix elements.
//
// A state is a pattern with one label for each hadron, or with a sum of such. An amplitude is the
// correlator of two states: a sum of products of values. Operators are sparse vectors of states,
// and are projected out of the amplitudes last. So the irreps and rows of a frame share all other
// work.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom::graph {
struct ScaledIndex {
  std::uint32_t index = 0;
  Complex scale;
};

/// The numbers scale * value[index] of a selection, perhaps conjugated.
struct Factor {
  std::uint32_t value = 0, selection = 0;
  bool conjugate = false;
};

/// amplitude[a] += coefficient * factor 0[i] * factor 1[j] ..., for each (a, i, j, ...).
struct SpinWeights {
  std::uint32_t factors = 0;
  std::vector<std::uint32_t> indices;  // 1 + factors for each coefficient
  std::vector<Complex> coefficients;
};

/// What one way to join the hadrons adds to the amplitudes of all patterns with the same labels.
struct AmplitudeTerm {
  Complex coefficient;
  std::uint32_t first_amplitude = 0, weights = 0, first_factor = 0;
};

struct ProjectedMatrix {
  static constexpr std::uint32_t zero = 0;  // the amplitude of states that have no diagram

  std::size_t rows = 0, columns = 0;  // of states
  std::vector<std::uint32_t> amplitudes;
  std::vector<std::vector<ScaledIndex>> sinks, sources;  // each operator's rows or columns
};

struct Projection {
  std::size_t amplitudes = 1;
  std::vector<std::vector<ScaledIndex>> selections;
  std::vector<SpinWeights> weights;
  std::vector<Factor> factors;
  std::vector<AmplitudeTerm> terms;
  std::vector<ProjectedMatrix> matrices;
};
}  // namespace quarkloom::graph
