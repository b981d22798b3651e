// graph/costs.hpp: the time that work takes, in multiply-adds of a large matrix product.
#pragma once
#include <algorithm>
#include <span>

#include "graph/dag.hpp"

namespace quarkloom::graph {
// For one element.
inline constexpr double cost_of_moving = 1.5;  // into or out of a product
inline constexpr double cost_of_storing = 4;   // a member of a table, and reading it back
inline constexpr double cost_of_adding = 10;
inline constexpr double cost_of_transposing = 24;  // adding across the rows of an operand
inline constexpr double cost_of_tracing = 1.5;

inline constexpr double cost_of_weighting = 10;  // one trace

/// How often work is done, against once per time pair. Fixed, so that the plan and its rounding do
/// not depend on which times a deck asks for.
[[nodiscard]] constexpr double frequency_of(tensor::Scope scope) {
  if (scope == tensor::Scope::insertion) return 256;
  if (scope == tensor::Scope::pair) return 1;
  return scope == tensor::Scope::sink ? 0.5 : 0.125;
}

inline constexpr double brief_effort = 5e9;  // a fraction of a second

/// How long planning may look for a better plan than one that costs this much for a time pair. A
/// campaign has many pairs, so a brief effort is always worth it, unless the pairs are tiny.
[[nodiscard]] constexpr double allowed_effort(double cost) {
  return std::max(cost, std::min(100 * cost, brief_effort));
}

/// Of a linear combination's terms.
[[nodiscard]] double cost_of(Dag const& dag, tensor::Layout const& layout,
                             std::span<Addend const> addends);

/// Of one time pair.
[[nodiscard]] double cost_of(Dag const& dag);
}  // namespace quarkloom::graph
