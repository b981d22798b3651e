// wick/spin_sums.hpp: adds up terms of an operator whose spin matrices nearly cancel.
//
// Contracted one by one, the terms of meson(dbar, g5 + e*g4*g5, u) - meson(dbar, g5, u) give
// diagrams of size 1 whose sum has size e^2. Subtracting the matrices first loses only half as
// many digits. Other terms stay apart, since they then share more with other operators.
#pragma once
#include <vector>

#include "physics/operator.hpp"

namespace quarkloom::wick {
/// The same local baryon. Exchanging two of its quarks costs a sign from them and one from the
/// elemental, so the spins are the mean over all orders of the quarks that sort them.
[[nodiscard]] physics::Vertex with_sorted_quarks(physics::Vertex const& baryon);

/// The operator equals `sums` plus those of its terms that are not replaced.
struct SpinSums {
  std::vector<bool> is_replaced;  // for each term
  std::vector<physics::OperatorTerm> sums;
};

/// Terms with the same flavors and elementals are replaced if their sum is below 1% of their sizes,
/// given that quarks anticommute. None may have more than tensor::max_vertices / 2 hadrons. Throws
/// LimitError.
[[nodiscard]] SpinSums sum_cancelling_spins(physics::Operator const& op);
}  // namespace quarkloom::wick
