#include "inputs/stochastic/solution_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
/// The free field has no block with sink spin xor source spin = 1; see inputs/line_gaps.cpp.
bool shows_gauge_field(SolutionValues const& solution, double largest) {
  if (solution.spin_projectors() != physics::spins) return false;
  std::size_t const size = solution.vectors * solution.width;
  for (std::size_t spin = 0; spin < physics::spins; ++spin) {
    auto const block = solution.values.subspan((spin * physics::spins + (spin ^ 1U)) * size, size);
    if (files::largest_size(block) > 1e-3 * largest) return true;
  }
  return false;
}
}  // namespace

std::string find_gap(SolutionValues const& solution, files::Fill fill) {
  auto const& [values, vectors, width] = solution;
  if (!files::may_have_gap(values, fill)) return {};
  auto const is_blank = [&](Complex z) { return z == 0.0 || z == fill; };
  std::size_t const projectors = solution.spin_projectors();
  std::vector<bool> has_column(projectors * width);
  std::vector<bool> has_vector(vectors);
  std::array<bool, physics::spins> has_spin{};
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (is_blank(values[k])) continue;
    has_column[k / width / vectors % projectors * width + k % width] = true;
    has_vector[k / width % vectors] = true;
    has_spin.at(k / width / vectors / projectors) = true;
  }
  auto const first_without = [](auto const& has) -> std::size_t {
    return std::find(has.begin(), has.end(), false) - has.begin();
  };
  // Every source reaches some sink and the reverse, however sparse the line is.
  if (std::size_t const column = first_without(has_column); column < has_column.size())
    return fmt::format("is blank for spin projector {} and vector projector {}", column / width,
                       column % width);
  files::Census const census(values, fill.value_or(0));
  if (census.underflows) return {};
  if (std::size_t const vector = first_without(has_vector); vector < vectors)
    return fmt::format("is blank at sink vector {}", vector);
  if (std::size_t const spin = first_without(has_spin); spin < physics::spins)
    return fmt::format("is blank at sink spin {}", spin);
  // A field mixes all spins and vectors, so that only the free one has zeros, and many.
  if (std::ranges::count_if(values.first(vectors * width), is_blank) <= 1 &&
      is_blank(values.back()) && is_blank(values[values.size() - 2]))
    return "ends in blanks";
  if (auto const blanks = std::ranges::count_if(values, is_blank);
      blanks > 0 && census.is_generic && shows_gauge_field(solution, census.largest))
    return fmt::format("is blank in {} of its {} values", blanks, values.size());
  return {};
}

bool has_another_source(SolutionValues const& solution, std::span<Complex const> noise,
                        physics::Dilution const& dilution) {
  int const vectors = static_cast<int>(solution.vectors);
  double at_source = 0;
  double along_noise = 0;
  for (int spin = 0; spin < physics::spins; ++spin) {
    // Each spin by itself, since a twisted mass gives them different phases.
    Complex overlap;
    for (int vector = 0; vector < vectors; ++vector) {
      Complex const own = solution.at(spin, dilution.spin.projector_of(spin, physics::spins),
                                      vector, dilution.vector.projector_of(vector, vectors));
      at_source += std::norm(own);
      overlap += std::conj(noise[spin * vectors + vector]) * own;
    }
    along_noise += std::norm(overlap) / vectors;
  }
  // The peak is mostly a multiple of the noise. Another noise holds 1 / vectors of it.
  auto const other_columns = static_cast<double>(solution.spin_projectors() * solution.width - 1);
  double const elsewhere = squared_norm(solution.values) - at_source;
  return at_source * other_columns > 4 * std::abs(elsewhere) && along_noise < 0.2 * at_source;
}
}  // namespace quarkloom::inputs
