// analysis/three_point/blocks.hpp: the parts of a matrix that do not mix.
//
// Spin partners and rotated momenta have one energy. In one GEVP, noise would choose the
// combinations of such states, and matrix elements depend on that choice.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/data.hpp"

namespace quarkloom::analysis {
/// The operators of a square matrix, in groups that a signal at one of the first separations
/// links. Operators whose `momenta` differ are never linked.
[[nodiscard]] std::vector<std::vector<std::string>> blocks_of(
    Data const& data, std::span<std::optional<physics::Momentum> const> momenta);
}  // namespace quarkloom::analysis
