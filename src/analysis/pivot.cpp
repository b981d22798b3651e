#include "analysis/pivot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace quarkloom::analysis {
namespace {
/// An eigenvalue of the matrix with unit diagonal is rounding below this.
constexpr double rounding = 1e-13;

std::vector<Matrix> connected_matrices(Data const& data, std::size_t time,
                                       Resampler const& resampler) {
  auto const size = data.sinks.size();
  bool const vacuum = !data.sink_one_points.empty();
  Rows rows(data.configs.size());
  for (std::size_t config = 0; config < rows.size(); ++config) {
    auto const add = [&](Complex z) {
      rows[config].insert(rows[config].end(), {z.real(), z.imag()});
    };
    for (std::size_t k = 0; k < size * size; ++k)
      add(data.values[data.index(config, k / size, k % size, time)]);
    for (std::size_t k = 0; vacuum && k < size; ++k) add(data.sink_one_points[config * size + k]);
    for (std::size_t k = 0; vacuum && k < size; ++k) add(data.source_one_points[config * size + k]);
  }
  std::vector<Matrix> matrices;
  for (auto const& row : resampler.means(rows)) {
    auto const at = [&](std::size_t k) { return Complex(row[2 * k], row[2 * k + 1]); };
    auto& matrix = matrices.emplace_back(size * size);
    for (std::size_t k = 0; k < size * size; ++k) {
      matrix[k] = at(k);
      if (vacuum)
        matrix[k] -= at(size * size + k / size) * std::conj(at(size * (size + 1) + k % size));
    }
  }
  return matrices;
}

bool is_positive(std::vector<Matrix> const& matrices, Vector const& vector,
                 Resampler const& resampler, double sigmas) {
  std::vector<double> values;
  values.reserve(matrices.size());
  for (auto const& matrix : matrices) values.push_back(expectation(matrix, vector));
  return values[0] > resampler.threshold(sigmas) * resampler.error(values);
}

void prune(Pivot& pivot, std::size_t size, Resampler const& resampler) {
  auto const& mean = pivot.references.front();
  Matrix diagonal(size * size);
  std::vector<Vector> operators;
  for (std::size_t k = 0; k < size; ++k) {
    double const norm = mean[k * size + k].real();
    pivot.singular = pivot.singular || norm == 0;
    Vector unit(size);
    unit[k] = 1 / std::sqrt(norm);
    diagonal[k * size + k] = norm;
    if (norm > 0 && is_positive(pivot.references, unit, resampler, 3))
      operators.push_back(std::move(unit));
  }
  for (auto& direction : solve_pencil(mean, diagonal, operators)) {
    if (std::abs(direction.value) < rounding) {
      pivot.singular = true;
    } else if (is_positive(pivot.references, direction.vector, resampler, 3)) {
      pivot.basis.push_back(std::move(direction.vector));
    }
  }
}

Pivot pivot_at(Data const& data, std::size_t reference, std::size_t diagonalization,
               Resampler const& resampler) {
  Pivot pivot{reference, diagonalization, resampled_matrices(data, reference, resampler)};
  prune(pivot, data.sinks.size(), resampler);
  auto const later = resampled_matrices(data, diagonalization, resampler);
  pivot.states = solve_pencil(later.front(), pivot.references.front(), pivot.basis);
  pivot.clear_states =
      static_cast<int>(std::ranges::count_if(pivot.states, [&](Eigenpair const& state) {
        return state.value > 1e6 * rounding && is_positive(later, state.vector, resampler, 4);
      }));
  return pivot;
}

std::size_t position_of(int time, std::span<int const> allowed, char const* option) {
  auto const found = std::ranges::find(allowed, time);
  if (found != allowed.end()) return found - allowed.begin();
  throw InputError({option, fmt::format("separation {} cannot be used", time),
                    fmt::format("give one of {}", fmt::join(allowed, ", "))});
}

/// Oscillating states have negative eigenvalues, and so come last, only over an odd step in time.
Pivot usual_pivot(std::size_t reference, Data const& data, Shape const& shape,
                  Resampler const& resampler) {
  auto const& times = data.separations;
  auto later = std::max(reference + 1, std::min(2 * reference + 1, times.size() / 2));
  if (shape.oscillates && later > reference + 1 && (times[later] - times[reference]) % 2 == 0)
    --later;
  return pivot_at(data, reference, later, resampler);
}

/// With oscillating states, a matrix is positive only at every other time.
std::size_t step_of(Shape const& shape) { return shape.oscillates ? 2 : 1; }

Pivot first_pivot(Data const& data, Shape const& shape, Resampler const& resampler,
                  Options const& options) {
  std::span const times(data.separations);
  std::size_t reference = 0;
  if (options.reference_time)
    reference = position_of(*options.reference_time, times.first(times.size() - 1), "--t0");
  if (!options.diagonalization_time) {
    auto pivot = usual_pivot(reference, data, shape, resampler);
    if (!shape.oscillates || options.reference_time) return pivot;
    auto next = usual_pivot(1, data, shape, resampler);
    return next.basis.size() > pivot.basis.size() ? next : pivot;
  }
  auto const later =
      reference + 1 +
      position_of(*options.diagonalization_time, times.subspan(reference + 1), "--td");
  if (!options.reference_time) reference = later / 2;
  return pivot_at(data, reference, later, resampler);
}

/// Whether a position can be the reference time, with the vectors taken at twice that.
bool is_allowed(std::size_t reference, Data const& data, Shape const& shape) {
  if (2 * reference + 1 >= data.separations.size() / 2) return false;
  // Terms that come round the lattice distort the vectors, unless they mirror the forward ones.
  bool const distorted = shape.other_backward || shape.thermal != Thermal::none;
  return !distorted || 8 * data.separations[2 * reference + 1] <= shape.period;
}
}  // namespace

std::vector<Matrix> resampled_matrices(Data const& data, std::size_t time,
                                       Resampler const& resampler) {
  auto const size = data.sinks.size();
  auto matrices = connected_matrices(data, time, resampler);
  for (auto& matrix : matrices) {
    for (std::size_t a = 0; a < size; ++a) {
      for (std::size_t b = a; b < size; ++b) {
        matrix[a * size + b] = (matrix[a * size + b] + std::conj(matrix[b * size + a])) / 2.0;
        matrix[b * size + a] = std::conj(matrix[a * size + b]);
      }
    }
  }
  return matrices;
}

bool is_hermitian(Data const& data, Resampler const& resampler) {
  auto const size = data.sinks.size();
  auto const matrices = connected_matrices(data, 0, resampler);
  for (std::size_t k = 0; k < size * size; ++k) {
    auto const a = k / size;
    auto const b = k % size;
    std::vector<double> real;
    std::vector<double> imaginary;
    for (auto const& matrix : matrices) {
      auto const difference = matrix[a * size + b] - std::conj(matrix[b * size + a]);
      real.push_back(difference.real());
      imaginary.push_back(difference.imag());
    }
    double const scale = std::sqrt(std::abs(matrices[0][a * size + a] * matrices[0][b * size + b]));
    double const noise = std::hypot(resampler.error(real), resampler.error(imaginary));
    if (std::hypot(real[0], imaginary[0]) > std::max(0.02 * scale, resampler.threshold(5) * noise))
      return false;
  }
  return true;
}

Pivot choose_pivot(Data const& data, Shape const& shape, Resampler const& resampler,
                   Options const& options) {
  auto pivot = first_pivot(data, shape, resampler, options);
  int const time = data.separations[pivot.reference];
  if (pivot.singular && !options.states) {
    throw InputError(
        {data.name,
         fmt::format("the matrix is singular at separation {}: an operator vanishes, or is a "
                     "combination of the others",
                     time),
         "leave that operator out, or give --states to keep the independent part"});
  }
  if (pivot.states.empty()) {
    throw InputError(
        {data.name,
         fmt::format("no signal: the matrix is not positive beyond its errors at separation {}",
                     time),
         "add configurations or source times, and check the matrix's sign"});
  }
  if (options.reference_time || options.diagonalization_time) return pivot;

  // A large basis gives up its highest levels, which are the least reliable, for later times.
  int const clear = pivot.clear_states;
  int const wanted =
      std::min(options.states.value_or(clear), std::max(std::min(clear, 3), (3 * clear + 3) / 4));
  while (wanted > 0 && is_allowed(pivot.reference + step_of(shape), data, shape)) {
    auto later = usual_pivot(pivot.reference + step_of(shape), data, shape, resampler);
    if (later.clear_states < wanted) break;
    pivot = std::move(later);
  }
  return pivot;
}

std::vector<Pivot> neighbours_of(Pivot const& pivot, Data const& data, Shape const& shape,
                                 Resampler const& resampler, Options const& options) {
  std::vector<Pivot> neighbours;
  if (options.reference_time || options.diagonalization_time) return neighbours;
  auto const reference = pivot.reference;
  auto const step = step_of(shape);
  if (reference >= step)
    neighbours.push_back(usual_pivot(reference - step, data, shape, resampler));
  if (is_allowed(reference + step, data, shape))
    neighbours.push_back(usual_pivot(reference + step, data, shape, resampler));
  return neighbours;
}
}  // namespace quarkloom::analysis
