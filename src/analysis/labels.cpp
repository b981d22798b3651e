#include "analysis/labels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "analysis/matching.hpp"
#include "kernels/back_end/blas.hpp"
#include "kernels/kmeans/kmeans.hpp"

namespace quarkloom::analysis {
namespace {
using Vectors = std::vector<Complex>;  // [vector][operator]

// So many solutions fix the centres to a tenth of their scatter.
constexpr std::size_t max_clustered_solutions = 100;
constexpr int alignment_rounds = 3;

std::span<double const> as_reals(Vectors const& vectors) {
  return {reinterpret_cast<double const*>(vectors.data()), 2 * vectors.size()};
}

double squared_length(std::span<Complex const> vector) {
  double sum = 0;
  for (Complex const z : vector) sum += z.real() * z.real() + z.imag() * z.imag();
  return sum;
}

/// Each value's place in ascending order. Those that are not finite come last.
std::vector<int> ranks(std::span<double const> values) {
  std::vector<std::pair<double, std::size_t>> order;
  for (double const value : values)
    order.emplace_back(std::isfinite(value) ? value : HUGE_VAL, order.size());
  std::ranges::sort(order);
  std::vector<int> result(values.size());
  for (std::size_t k = 0; k < order.size(); ++k) result[order[k].second] = static_cast<int>(k);
  return result;
}

/// The overlaps as unit vectors, in which all operators have about the same weight.
class Directions {
 public:
  explicit Directions(StatesToLabel const& all) : all_(all), weights_(all.operators, 1) {
    for (std::size_t solution = 0; solution < all.energies.size() / all.states; ++solution) {
      bool good = true;
      for (std::size_t state = 0; state < all.states; ++state)
        good = good && std::isnormal(squared_length(overlaps(solution, state)));
      if (good) usable_.push_back(solution);
    }
    std::size_t const count = std::min(usable_.size(), max_clustered_solutions);
    for (std::size_t k = 0; k < count; ++k) sample_.push_back(usable_[k * usable_.size() / count]);
    for (std::size_t k = 0; k < all.operators && count > 0; ++k) {
      if (double const size = median_size(k); size > 0) weights_[k] = 1 / size;
    }
  }

  [[nodiscard]] std::vector<std::size_t> const& usable() const { return usable_; }
  /// An even selection of those.
  [[nodiscard]] std::vector<std::size_t> const& sample() const { return sample_; }

  [[nodiscard]] Vectors of(std::span<std::size_t const> solutions) const {
    Vectors result(solutions.size() * all_.states * all_.operators);
    for (std::size_t row = 0; row < solutions.size() * all_.states; ++row) {
      auto const from = overlaps(solutions[row / all_.states], row % all_.states);
      std::span const to(&result[row * all_.operators], all_.operators);
      for (std::size_t k = 0; k < to.size(); ++k) to[k] = from[k] * weights_[k];
      normalise(to);
    }
    return result;
  }

  static void normalise(std::span<Complex> vector) {
    double const square = squared_length(vector);
    double const factor = std::isnormal(square) ? 1 / std::sqrt(square) : 0;
    for (Complex& z : vector) z *= factor;
  }

 private:
  [[nodiscard]] std::span<Complex const> overlaps(std::size_t solution, std::size_t state) const {
    return all_.overlaps.subspan((solution * all_.states + state) * all_.operators, all_.operators);
  }

  [[nodiscard]] double median_size(std::size_t op) const {
    std::vector<double> squares;
    for (std::size_t const solution : sample_) {
      double& sum = squares.emplace_back();
      for (std::size_t state = 0; state < all_.states; ++state)
        sum += squared_length(overlaps(solution, state).subspan(op, 1));
    }
    std::ranges::nth_element(squares, squares.begin() + std::ssize(squares) / 2);
    return std::sqrt(squares[squares.size() / 2]);
  }

  StatesToLabel all_;
  std::vector<double> weights_;
  std::vector<std::size_t> usable_, sample_;
};

/// A unit vector for each state, and how well they describe some solutions.
class Centres {
 public:
  Centres(Vectors centres, std::size_t states)
      : centres_(std::move(centres)), states_(states), operators_(centres_.size() / states) {}

  /// Turns each vector's phase to that of its nearest centre, where Euclidean distance is then the
  /// distance up to phase, and lets k-means move the centres. With `afresh`, k-means++ starts it.
  void cluster(Vectors vectors, bool afresh, std::uint64_t seed) {
    Vectors const inner = inner_products(vectors);
    for (std::size_t row = 0; row < vectors.size() / operators_; ++row) {
      Complex const nearest = std::ranges::max(std::span(inner).subspan(row * states_, states_), {},
                                               [](Complex z) { return squared_length({&z, 1}); });
      Complex const phase = std::polar(1.0, -std::arg(nearest));
      for (std::size_t k = 0; k < operators_; ++k) vectors[row * operators_ + k] *= phase;
    }
    kernels::KMeansOptions options{.clusters = states_, .seed = seed, .max_iterations = 10};
    if (!afresh) options.start = as_reals(centres_);
    auto const found = kernels::kmeans({as_reals(vectors), 2 * operators_}, options).centres;
    for (std::size_t k = 0; k < centres_.size(); ++k)
      centres_[k] = {found[2 * k], found[2 * k + 1]};
    for (std::size_t state = 0; state < states_; ++state)
      Directions::normalise({&centres_[state * operators_], operators_});
  }

  /// Gives one solution's states different centres, with the largest sum of |<centre|state>|², and
  /// returns that sum.
  double match(Vectors const& solution, std::span<int> labels) const {
    Vectors const inner = inner_products(solution);
    std::vector<double> scores(inner.size());
    for (std::size_t k = 0; k < scores.size(); ++k) scores[k] = squared_length({&inner[k], 1});
    std::ranges::copy(best_matching(scores, states_), labels.begin());
    double sum = 0;
    for (std::size_t state = 0; state < states_; ++state)
      sum += scores[state * states_ + labels[state]];
    return sum;
  }

 private:
  /// [vector][centre]
  [[nodiscard]] Vectors inner_products(Vectors const& vectors) const {
    std::size_t const count = vectors.size() / operators_;
    Vectors result(count * states_);
    kernels::gemm({.rows = count, .columns = states_, .inner = operators_}, 1,
                  {vectors.data(), operators_, tensor::Access::plain},
                  {centres_.data(), operators_, tensor::Access::adjoint}, false, result.data(),
                  states_);
    return result;
  }

  Vectors centres_;
  std::size_t states_, operators_;
};

/// k-means ends in a local minimum, so this takes the best of three starts: the first solution, the
/// middle one and k-means++.
Centres find_centres(Directions const& directions, std::size_t states, std::uint64_t seed) {
  auto const& sample = directions.sample();
  Vectors const vectors = directions.of(sample);
  std::vector<Centres> attempts;
  std::vector<double> scores;
  std::vector<int> labels(states);
  for (int start = 0; start < 3; ++start) {
    std::size_t const anchor = sample[start == 1 ? sample.size() / 2 : 0];
    Centres& centres = attempts.emplace_back(directions.of({&anchor, 1}), states);
    for (int round = 0; round < alignment_rounds; ++round)
      centres.cluster(vectors, start == 2 && round == 0, seed);
    double& score = scores.emplace_back();
    for (std::size_t const& solution : sample)
      score += centres.match(directions.of({&solution, 1}), labels);
  }
  return attempts[std::ranges::max_element(scores) - scores.begin()];
}
}  // namespace

std::vector<int> label_states(StatesToLabel const& solutions, std::uint64_t seed) {
  auto const [states, operators, overlaps, energies] = solutions;
  if (states == 0 || operators == 0 || energies.size() % states != 0 ||
      overlaps.size() != energies.size() * operators) {
    throw std::invalid_argument("Labels need an energy and an overlap vector for every state");
  }
  std::vector<int> labels(energies.size());
  auto const labels_of = [&](std::size_t solution) {
    return std::span(labels).subspan(solution * solutions.states, solutions.states);
  };
  for (std::size_t first = 0; first < labels.size(); first += states)
    std::ranges::copy(ranks(energies.subspan(first, states)), &labels[first]);
  if (states == 1) return labels;
  Directions const directions(solutions);
  if (directions.usable().empty()) return labels;

  kernels::keep_blas_on_this_thread();
  Centres const centres = find_centres(directions, states, seed);
  std::vector<double> means(states);
  std::vector<double> counts(states);
  for (std::size_t const& solution : directions.usable()) {
    centres.match(directions.of({&solution, 1}), labels_of(solution));
    for (std::size_t k = solution * states; k < (solution + 1) * states; ++k) {
      if (!std::isfinite(energies[k])) continue;
      means[labels[k]] += energies[k];
      ++counts[labels[k]];
    }
  }
  std::ranges::transform(means, counts, means.begin(), std::divides());
  auto const by_energy = ranks(means);
  for (std::size_t const solution : directions.usable()) {
    for (int& label : labels_of(solution)) label = by_energy[label];
  }
  return labels;
}
}  // namespace quarkloom::analysis
