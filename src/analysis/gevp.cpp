#include "analysis/gevp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/labels.hpp"
#include "analysis/series.hpp"
#include "core/in_parallel.hpp"

namespace quarkloom::analysis {
namespace {
constexpr double none = std::numeric_limits<double>::quiet_NaN();
using Solutions = std::vector<std::vector<Eigenpair>>;

/// Puts each solution's states into the order of the pivot's, by the likeness of their overlaps.
void relabel(Solutions& solutions, Pivot const& pivot, bool before_reference, std::uint64_t seed) {
  auto const states = pivot.states.size();
  std::vector<Complex> overlaps;
  std::vector<double> ranks;
  auto const add = [&](std::vector<Eigenpair> const& solution, bool reversed) {
    for (std::size_t k = 0; k < solution.size(); ++k) {
      overlaps.insert(overlaps.end(), solution[k].overlap.begin(), solution[k].overlap.end());
      ranks.push_back(static_cast<double>(reversed ? states - 1 - k : k));
    }
  };
  add(pivot.states, false);
  for (auto const& solution : solutions) add(solution, before_reference);
  auto const labels = label_states({states, pivot.states[0].overlap.size(), overlaps, ranks}, seed);
  std::vector<std::size_t> state_of_label(states);
  for (std::size_t k = 0; k < states; ++k) state_of_label[labels[k]] = k;
  auto next = states;
  for (auto& solution : solutions) {
    std::vector<Eigenpair> ordered(solution.size());
    for (auto& pair : solution) ordered[state_of_label[labels[next++]]] = std::move(pair);
    solution = std::move(ordered);
  }
}

/// How much of a state of the pivot a vector holds.
Complex part_of(Eigenpair const& state, Vector const& vector) {
  return inner_product(state.overlap, vector.data());
}
}  // namespace

std::size_t leading_operator(Pivot const& pivot, std::size_t state) {
  auto const& overlap = pivot.states[state].overlap;
  auto const& reference = pivot.references.front();
  auto const size = overlap.size();
  std::size_t best = 0;
  double largest = 0;
  for (std::size_t k = 0; k < size; ++k) {
    double const share = std::norm(overlap[k]) / reference[k * size + k].real();
    // No share can exceed 1, unless the operator is noise and was pruned.
    if (share > largest && share < 1.01) {
      largest = share;
      best = k;
    }
  }
  return best;
}

Solutions resampled_states(Data const& data, Pivot const& pivot, std::size_t time,
                           Resampler const& resampler, Options const& options) {
  auto const matrices = resampled_matrices(data, time, resampler);
  Solutions solutions(matrices.size());
  in_parallel(options.threads, matrices.size(), [&](std::size_t row) {
    solutions[row] = solve_pencil(matrices[row], pivot.references[row], pivot.basis);
  });
  relabel(solutions, pivot, time < pivot.reference, options.seed);
  return solutions;
}

Gevp principal_correlators(Folded const& folded, Pivot const& pivot, Resampler const& resampler,
                           Options const& options) {
  auto const& times = folded.data.separations;
  Gevp gevp{.reference_time = times[pivot.reference],
            .diagonalization_time = times[pivot.diagonalization],
            .plateau_time = times[pivot.diagonalization - 1],
            .kept = static_cast<int>(pivot.basis.size())};
  int const states = std::min(gevp.kept, options.states.value_or(gevp.kept));
  std::vector<Rows> values(states,
                           Rows(pivot.references.size(), std::vector<double>(times.size(), 1)));
  for (std::size_t time = 0; time < times.size(); ++time) {
    if (time == pivot.reference) continue;
    auto const solutions = resampled_states(folded.data, pivot, time, resampler, options);
    for (int state = 0; state < states; ++state) {
      for (std::size_t row = 0; row < solutions.size(); ++row) {
        values[state][row][time] = solutions[row].empty() ? none : solutions[row][state].value;
      }
    }
  }
  for (int state = 0; state < states; ++state) {
    gevp.principal.push_back(curve_of(fmt::format("level {}", state), folded.common_shape(), times,
                                      values[state], resampler));
  }
  return gevp;
}

std::optional<Estimate> plateau_energy(Gevp const& gevp, int state) {
  // The step that ends at the diagonalization time has a signal wherever the vectors have one.
  auto const& masses = gevp.principal[state].effective_mass;
  auto const mass = std::ranges::find(masses, gevp.plateau_time, &Point::time);
  if (mass == masses.end() || !(mass->value > 3 * mass->error)) return std::nullopt;
  return Estimate{mass->value, mass->error};
}

double pivot_error(Level const& level, Series const& projection, Data const& data,
                   Pivot const& pivot, std::span<Pivot const> neighbours) {
  auto const own = projection.mean();
  auto const likeness = [&](Eigenpair const& other) {
    return std::norm(part_of(pivot.states[level.curve], other.vector)) /
           expectation(pivot.references.front(), other.vector);
  };
  double squares = 0;
  int count = 0;
  for (auto const& neighbour : neighbours) {
    auto const state = std::ranges::max_element(neighbour.states, {}, likeness);
    if (state - neighbour.states.begin() >= neighbour.clear_states) continue;
    auto const other = Series({}, {}, data, state->vector, state->vector).mean();
    double const scale = own[pivot.diagonalization] / other[pivot.diagonalization];
    double move = 0;
    for (std::size_t k = 0; k < level.log_response.size(); ++k) {
      if (level.log_response[k] != 0)
        move += level.log_response[k] * (scale * other[k] / own[k] - 1);
    }
    squares += move * move;
    ++count;
  }
  return count > 0 ? std::sqrt(squares / count) : 0;
}

std::vector<double> admixtures(Pivot const& pivot, Solutions const& resampled, std::size_t state,
                               Resampler const& resampler) {
  std::vector<double> shares(pivot.states.size());
  Rows real(shares.size(), std::vector<double>(resampled.size(), none));
  Rows imaginary = real;
  for (std::size_t row = 0; row < resampled.size(); ++row) {
    if (resampled[row].empty()) continue;
    auto const& vector = resampled[row][state].vector;
    Complex const phase = std::polar(1.0, -std::arg(part_of(pivot.states[state], vector)));
    double const norm = std::sqrt(expectation(pivot.references.front(), vector));
    for (std::size_t other = 0; other < shares.size(); ++other) {
      Complex const part = part_of(pivot.states[other], vector) * phase / norm;
      real[other][row] = part.real();
      imaginary[other][row] = part.imag();
    }
  }
  for (std::size_t other = 0; other < shares.size(); ++other) {
    if (other == state) continue;
    double const share =
        std::norm(Complex(resampler.error(real[other]), resampler.error(imaginary[other])));
    shares[other] = std::isfinite(share) ? std::min(share, 1.0) : 0;
  }
  return shares;
}

std::vector<Overlap> overlaps_of(Data const& data, Pivot const& pivot, Solutions const& resampled,
                                 std::size_t state, std::vector<double> const& amplitudes,
                                 Resampler const& resampler) {
  auto const& fixed = pivot.states[state];
  auto const leading = leading_operator(pivot, state);
  std::vector<Vector> rows(resampled.size(), Vector(data.sinks.size(), none));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (resampled[row].empty()) continue;
    // Z = C(t0) v sqrt(A), where A is the amplitude of v† C(t) v, and v† C(t0) v = 1 in this row.
    double const amplitude = amplitudes[row] / expectation(pivot.references[row], fixed.vector);
    rows[row] = resampled[row][state].overlap;
    Complex const factor = std::sqrt(amplitude) * std::polar(1.0, -std::arg(rows[row][leading]));
    for (auto& value : rows[row]) value *= factor;
  }
  std::vector<Overlap> overlaps;
  for (std::size_t k = 0; k < data.sinks.size(); ++k) {
    double const phase = k == leading ? 0 : std::arg(rows[0][k]);
    // Parts along and across the mean: a magnitude near zero would scatter too little.
    std::vector<double> along;
    std::vector<double> angles;
    for (auto const& row : rows) {
      auto const turned = row[k] * std::polar(1.0, -phase);
      along.push_back(turned.real());
      angles.push_back(std::arg(turned));
    }
    overlaps.push_back({data.sinks[k],
                        {along[0], resampler.error(along)},
                        {phase, k == leading ? 0 : resampler.error(angles)}});
    if (!std::isfinite(overlaps.back().magnitude.error) || !std::isfinite(along[0])) return {};
  }
  return overlaps;
}
}  // namespace quarkloom::analysis
