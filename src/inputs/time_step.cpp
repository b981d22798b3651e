#include "inputs/time_step.hpp"

#include <algorithm>
#include <cmath>

#include "inputs/spin_rotation.hpp"
#include "inputs/symmetry.hpp"

namespace quarkloom::inputs {
namespace {
using Span = std::span<Complex const>;

/// Of an n x n matrix and one of n rows. Real arithmetic lets the compiler vectorise.
Values product(Span a, Span b, std::size_t n) {
  std::size_t const width = 2 * b.size() / n;
  Values result(b.size());
  for (std::size_t i = 0; i < n; ++i) {
    auto* const y = reinterpret_cast<double*>(result.data()) + i * width;
    for (std::size_t k = 0; k < n; ++k) {
      auto const* const x = reinterpret_cast<double const*>(b.data()) + k * width;
      Complex const z = a[i * n + k];
      for (std::size_t j = 0; j < width; j += 2) {
        y[j] += z.real() * x[j] - z.imag() * x[j + 1];
        y[j + 1] += z.real() * x[j + 1] + z.imag() * x[j];
      }
    }
  }
  return result;
}

Values transposed(Span a, std::size_t rows) {
  std::size_t const columns = a.size() / rows;
  Values result(a.size());
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) result[j * rows + i] = a[i * columns + j];
  }
  return result;
}

Values conjugated(Span a) {
  Values result(a.size());
  std::ranges::transform(a, result.begin(), [](Complex z) { return std::conj(z); });
  return result;
}

Complex inner(Span a, Span b) {
  Complex sum;
  for (std::size_t k = 0; k < a.size(); ++k) sum += std::conj(a[k]) * b[k];
  return sum;
}

double length(Span a) { return std::sqrt(squared_norm(a)); }

/// Zero if a norm is.
template <class Number>
Number over(Number value, double norms) {
  return norms > 0 ? value / norms : Number{};
}

/// The coefficient of a spin matrix, scaled so that squared norms add up to that of the line.
Values part_of(Span line, physics::SpinMatrix const& matrix, double scale) {
  std::size_t const size = line.size() / spin_blocks;
  scale /= length(matrix.entries);
  Values part(size);
  for (std::size_t b = 0; b < spin_blocks; ++b) {
    if (matrix.entries[b] == 0.0) continue;
    Complex const factor = scale * std::conj(matrix.entries[b]);
    for (std::size_t k = 0; k < size; ++k) part[k] += factor * line[b * size + k];
  }
  return part;
}

/// The participation ratio of the squared singular values.
double rank_of(Span matrix, std::size_t n) {
  Values const square = product(conjugated(transposed(matrix, n)), matrix, n);
  return over(std::pow(squared_norm(matrix), 2), squared_norm(square));
}

/// The number of rows that are not combinations of earlier ones, to single precision.
std::size_t independent_rows(Values matrix, std::size_t n) {
  double const noise = 1e-5 * length(matrix);
  std::size_t count = 0;
  for (std::size_t i = 0; i < n; ++i) {
    Span const row = Span(matrix).subspan(i * n, n);
    if (length(row) <= noise) continue;
    ++count;
    double const norm = squared_norm(row);
    for (std::size_t later = i + 1; later < n; ++later) {
      Complex const overlap = inner(row, Span(matrix).subspan(later * n, n)) / norm;
      for (std::size_t j = 0; j < n; ++j) matrix[later * n + j] -= overlap * row[j];
    }
  }
  return count;
}
}  // namespace

TimeStep::TimeStep(Span line, std::size_t n, physics::GammaBasis basis, int direction) : n_(n) {
  double const scale = over(1.0, length(line));
  auto const one = physics::unit_matrix();
  auto const g4 = Complex(direction) * physics::gamma(4, basis);
  auto const g5 = physics::gamma(5, basis);
  std::array const parts{
      part_of(line, one + g4, scale), part_of(line, one + Complex(-1) * g4, scale),
      part_of(line, one + g5, scale), part_of(line, one + Complex(-1) * g5, scale)};
  std::ranges::transform(parts, weights_.begin(), squared_norm);
  transport_ = parts.front();
  for (int k = 0; k < 3; ++k) spatial_.at(k) = part_of(line, physics::gamma(k + 1, basis), scale);
  auto const vectors = static_cast<double>(n);
  size_ = std::sqrt(vectors * rank_of(transport_, n));

  // Random numbers give 1, g4 and g5 a share of 3/16, with a deviation of 0.1 / n.
  double const share = weights_[0] + weights_[1] + squared_norm(part_of(line, g5, scale));
  auto const& largest = parts.at(std::ranges::max_element(weights_) - weights_.begin());
  is_physical_ = share > 3.0 / 16 + std::max(0.08, 0.6 / vectors) &&
                 rank_of(largest, n) > std::max(2.0, vectors / 6) &&
                 4 * independent_rows(largest, n) > 3 * n;
}

Values TimeStep::transport(Reading reading) const {
  bool const swap = reading == Reading::transposed || reading == Reading::adjoint;
  Values const w = swap ? transposed(transport_, n_) : transport_;
  return reading == Reading::conjugated || reading == Reading::adjoint ? conjugated(w) : w;
}

double TimeStep::pion(HadronEnds phi, Reading reading) const {
  Values const w = transport(reading);
  Values const late = product(phi.sink, w, n_);
  Values const early = product(w, phi.source, n_);
  return over(inner(late, early).real(), length(late) * length(early));
}

// A free quark of momentum q has the part -i q_k g_k, and the elemental takes q to q - p.
std::array<double, 3> TimeStep::pion_current(HadronEnds phi) const {
  Values const late = product(phi.sink, transport_, n_);
  Values const early = product(transport_, phi.source, n_);
  std::array<double, 3> current{};
  for (std::size_t k = 0; k < current.size(); ++k) {
    Values const late_k = product(phi.sink, spatial_.at(k), n_);
    Values const early_k = product(spatial_.at(k), phi.source, n_);
    current.at(k) = over((inner(late, early_k) - inner(early, late_k)).imag(),
                         length(late) * length(early_k) + length(early) * length(late_k));
  }
  return current;
}

Complex TimeStep::baryon(HadronEnds phi, Reading reading) const {
  Values const w = transport(reading);
  Values moved = conjugated(phi.source);
  // Each pass moves the first index, and puts it last.
  for (int quark = 0; quark < 3; ++quark) moved = transposed(product(w, moved, n_), n_);
  return over(inner(conjugated(phi.sink), moved), length(phi.sink) * length(moved));
}

bool could_be_local(Span slice, std::size_t n, int rank) {
  constexpr double slack = 1.01;
  // For each first index, the sum over sites of 2 |V_i(x)|^2 bounds the squared norm.
  if (rank == 3) return squared_norm(slice) <= slack * 2 * static_cast<double>(n);
  // A phase between orthonormal vectors lengthens no vector. Iterating finds the worst one.
  Values const adjoint = conjugated(transposed(slice, n));
  Values vector(n, 1);
  for (int pass = 0; pass < 12; ++pass) {
    Values const next = product(pass % 2 == 0 ? slice : Span(adjoint), vector, n);
    if (!(length(next) <= slack * length(vector))) return false;
    vector = next;
  }
  return true;
}
}  // namespace quarkloom::inputs
