// wick/expand.hpp: from operators to signed tensor networks.
#pragma once
#include <set>
#include <vector>

#include "physics/current.hpp"
#include "physics/operator.hpp"
#include "tensor/expressions.hpp"
#include "wick/limits.hpp"
#include "wick/sources.hpp"

namespace quarkloom::wick {
/// <sink source^dagger> for each sink with each source.
struct Matrix {
  std::vector<physics::Operator const*> sinks, sources;
  physics::FlavorMatrix const* current = nullptr;  // between them, with any spin matrix
};

/// The number 1. With it on one side, an element is the one-point function of the other.
[[nodiscard]] physics::Operator const& unit_operator();

struct Expansion {
  tensor::Expressions expressions;    // with the same matrices
  std::vector<Source> sources;        // of each input in the catalog
  std::vector<bool> needed;           // whether a surviving diagram has that input, if it is a line
  std::vector<std::size_t> diagrams;  // of each output
};

/// Every elemental that the operators name.
[[nodiscard]] std::set<physics::Elemental> elementals_of(std::vector<Matrix> const& matrices);

struct Options {
  bool use_symmetry = true;
  bool by_line_counts = true;  // gives local baryons fewer diagrams, but denser spin tables
  physics::DeclaredDerivatives derivatives;
};

/// All Wick contractions with their signs; equal diagrams are merged, and cancelling ones dropped.
/// The sign from the time boundary is left to the caller. Throws LimitError before the work that
/// would pass a limit.
[[nodiscard]] Expansion expand(std::vector<Matrix> const& matrices, Quarks const& quarks,
                               Options const& options = {});
}  // namespace quarkloom::wick
