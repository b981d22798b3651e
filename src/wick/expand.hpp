// wick/expand.hpp: from operators to signed tensor networks.
#pragma once
#include <set>
#include <vector>

#include "physics/operator.hpp"
#include "tensor/network.hpp"
#include "wick/limits.hpp"
#include "wick/sources.hpp"

namespace quarkloom::wick {
/// <sink source^dagger>
struct Element {
  physics::Operator const* sink;
  physics::Operator const* source;
};

/// The number 1. With it on one side, an element is the one-point function of the other.
[[nodiscard]] physics::Operator const& unit_operator();

struct Expansion {
  tensor::Expressions expressions;  // one output for each element
  std::vector<Source> sources;      // of each input in the catalog
  std::vector<bool> needed;         // whether a surviving diagram has that input
  std::size_t diagrams = 0;         // summed over the elements
};

/// Every elemental that the operators name.
[[nodiscard]] std::set<physics::Elemental> elementals_of(std::vector<Element> const& elements);

/// All Wick contractions with their signs; equal diagrams are merged, and cancelling ones dropped.
/// The sign from the time boundary is left to the caller. Throws LimitError before the work that
/// would pass a limit.
[[nodiscard]] Expansion expand(std::vector<Element> const& elements, Quarks const& quarks,
                               bool use_symmetry = true);
}  // namespace quarkloom::wick
