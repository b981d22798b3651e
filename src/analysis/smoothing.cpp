#include "analysis/smoothing.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/tridiagonal/tridiagonal.hpp"

namespace quarkloom::analysis {
// The curve keeps 1 / (4 width) of independent samples' variance. With the root, that share and the
// blurred share of the history both shrink as the history grows.
double default_smoothing_width(std::size_t samples) { return 0.5 * std::sqrt(samples); }

std::vector<double> smooth(std::span<double const> history, double width) {
  if (!(width >= 0)) throw std::invalid_argument("a smoothing width must not be negative");
  std::size_t const n = history.size();
  if (n < 2) return {history.begin(), history.end()};

  // Solves for what flows from each sample to the one before. Unlike the system for the curve
  // itself, this one stays regular at any width, and keeps the mean exactly.
  kernels::TridiagonalSystems system(1, n - 1);
  double const stiffness = 1 / (1 + 1 / (width * width));
  std::ranges::fill(system.lower, -stiffness);
  std::ranges::fill(system.diagonal, 1 + stiffness);
  std::ranges::fill(system.upper, -stiffness);
  for (std::size_t k = 0; k + 1 < n; ++k) {
    system.right[k] = stiffness * (history[k + 1] - history[k]);
  }
  std::vector<double> flows(n - 1);
  if (kernels::solve_tridiagonal(system, flows).front() == kernels::Solved::singular) {
    throw std::invalid_argument("a history with values that are not finite cannot be smoothed");
  }
  std::vector<double> curve(history.begin(), history.end());
  for (std::size_t k = 0; k + 1 < n; ++k) {
    curve[k] += flows[k];
    curve[k + 1] -= flows[k];
  }
  return curve;
}
}  // namespace quarkloom::analysis
