// inputs/stochastic/solution_checks.hpp: what a solution's own values say about it.
#pragma once
#include <cstddef>
#include <span>
#include <string>

#include "files/gaps.hpp"
#include "physics/dilution.hpp"

namespace quarkloom::inputs {
/// [sink spin, spin projector, sink vector, vector projector].
struct SolutionValues {
  std::span<Complex const> values;
  std::size_t vectors, width;

  [[nodiscard]] std::size_t spin_projectors() const {
    return values.size() / physics::spins / vectors / width;
  }
  [[nodiscard]] Complex at(std::size_t spin, std::size_t s, std::size_t vector,
                           std::size_t l) const {
    return values[((spin * spin_projectors() + s) * vectors + vector) * width + l];
  }
};

/// The words for files::partly_written(), or "" if the solution is whole.
[[nodiscard]] std::string find_gap(SolutionValues const& solution, files::Fill fill);

/// Of a solution on a time slice of its own source, and that slice of a noise as [spin, vector].
/// True only if the solution shows the peak that a solver leaves at its source, and the peak has
/// not the phases of this noise.
[[nodiscard]] bool has_another_source(SolutionValues const& solution,
                                      std::span<Complex const> noise,
                                      physics::Dilution const& dilution);
}  // namespace quarkloom::inputs
