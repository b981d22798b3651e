#include "inputs/symmetry.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace quarkloom::inputs {
namespace {
// Transposed accesses stay within this many rows, whose cache lines are then used in full.
constexpr std::size_t tile = 8;

// std::norm takes a square root and squares it.
double square(Complex z) { return z.real() * z.real() + z.imag() * z.imag(); }

/// Handles the six entries whose indices are the permutations of i < j < k.
double antisymmetrise_orbit(Complex const* in, Complex* out, std::size_t n,
                            std::array<std::size_t, 3> indices) {
  auto const [i, j, k] = indices;
  std::array const even{(i * n + j) * n + k, (j * n + k) * n + i, (k * n + i) * n + j};
  std::array const odd{(j * n + i) * n + k, (i * n + k) * n + j, (k * n + j) * n + i};
  Complex sum;
  for (std::size_t m = 0; m < 3; ++m) sum += in[even[m]] - in[odd[m]];
  Complex const mean = sum * (1.0 / 6);
  double removed = 0;
  for (std::size_t m = 0; m < 3; ++m) {
    removed += square(in[even[m]] - mean) + square(in[odd[m]] + mean);
    out[even[m]] = mean;
    out[odd[m]] = -mean;
  }
  return removed;
}

double clear_repeated_indices(Complex const* in, Complex* out, std::size_t n) {
  double removed = 0;
  auto const clear = [&](std::size_t at) {
    removed += square(in[at]);
    out[at] = 0;
  };
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      clear((i * n + i) * n + j);
      if (i == j) continue;
      clear((i * n + j) * n + i);
      clear((i * n + j) * n + j);
    }
  }
  return removed;
}
}  // namespace

double squared_norm(std::span<Complex const> values) {
  // Independent partial sums let the compiler vectorise without reordering any of them.
  constexpr std::size_t lanes = 16;
  std::array<double, lanes> sums{};
  auto const* const x = reinterpret_cast<double const*>(values.data());
  std::size_t const size = 2 * values.size();
  std::size_t k = 0;
  for (; k + lanes <= size; k += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += x[k + lane] * x[k + lane];
  }
  double rest = 0;
  for (; k < size; ++k) rest += x[k] * x[k];
  return std::accumulate(sums.begin(), sums.end(), rest);
}

bool all_zero(std::span<Complex const> values) {
  return std::ranges::all_of(values, [](Complex z) { return z == 0.0; });
}

double average_with_adjoint(Complex* a, Complex* b, std::size_t n, double sign) {
  bool const same = a == b;
  double miss = 0;
  for (std::size_t first = 0; first < n; first += tile) {
    for (std::size_t j = same ? first : 0; j < n; ++j) {
      std::size_t const end = std::min(first + tile, same ? j + 1 : n);
      for (std::size_t i = first; i < end; ++i) {
        Complex const x = a[i * n + j];
        Complex const y = sign * std::conj(b[j * n + i]);
        miss += (same && i != j ? 2 : 1) * square(x - y);
        Complex const mean = 0.5 * (x + y);
        a[i * n + j] = mean;
        b[j * n + i] = sign * std::conj(mean);
      }
    }
  }
  return miss;
}

double antisymmetrise_pair(Complex* tensor, std::size_t n, int first) {
  std::size_t const matrices = first == 0 ? 1 : n;
  std::size_t const run = n / matrices;
  double removed = 0;
  for (std::size_t row = 0; row < matrices * n; ++row) {
    std::size_t const i = row % n;
    for (std::size_t j = 0; j <= i; ++j) {
      Complex* const lower = tensor + (row * n + j) * run;
      Complex* const upper = tensor + ((row - i + j) * n + i) * run;
      for (std::size_t k = 0; k < run; ++k) {
        Complex const mean = 0.5 * (lower[k] - upper[k]);
        removed += (i == j ? 1 : 2) * square(lower[k] - mean);
        upper[k] = -mean;
        lower[k] = mean;
      }
    }
  }
  return removed;
}

double antisymmetrise(Complex const* in, Complex* out, std::size_t n) {
  double removed = clear_repeated_indices(in, out, n);
  for (std::size_t first = 0; first < n; first += tile) {
    for (std::size_t j = first + 1; j < n; ++j) {
      for (std::size_t k = j + 1; k < n; ++k) {
        for (std::size_t i = first; i < std::min(first + tile, j); ++i) {
          removed += antisymmetrise_orbit(in, out, n, {i, j, k});
        }
      }
    }
  }
  return removed;
}
}  // namespace quarkloom::inputs
