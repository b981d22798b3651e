#include "analysis/scattering/samples.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "analysis/series.hpp"

namespace quarkloom::analysis {
void Sampler::add_scatter(std::vector<double> const& moves, double error,
                          std::vector<double>& values) const {
  double const scatter = resampler_.error(moves);
  double const centre = std::reduce(moves.begin() + 1, moves.end()) / resampler_.resamples();
  for (std::size_t row = 1; scatter > 0 && row < values.size(); ++row)
    values[row] += error / scatter * (moves[row] - centre);
}

std::vector<double> Sampler::sample(Observable const& observable, Chain const& chain) const {
  std::vector values(resampler_.resamples() + 1, observable.value);
  if (!observable.history.empty())
    add_scatter(column(resampler_.means(as_column(observable.history)), 0),
                chain.statistical_error(observable), values);
  for (auto const& [source, error] : observable.systematic) {
    auto const words = source + std::to_string(seed_);
    std::seed_seq seeds(words.begin(), words.end());
    std::mt19937_64 engine(seeds);
    std::normal_distribution<double> gaussian;
    std::vector<double> moves(values.size());
    std::ranges::generate(moves, [&] { return gaussian(engine); });
    add_scatter(moves, error, values);
  }
  return values;
}

Samples Sampler::of(Results const& results) const {
  std::size_t const rows = resampler_.resamples() + 1;
  Rows const none(rows, std::vector(results.fit.size(), std::numeric_limits<double>::quiet_NaN()));
  Samples samples{none, none, none};
  auto const unit_p2 = sample(kinematics_->unit_p2.value_or(Observable{}), results.chain);
  for (std::size_t k = 0; k < results.fit.size(); ++k) {
    auto const& level = results.fit[k];
    auto const& interaction = level.interaction;
    std::vector<double> free(rows);
    for (auto const& name : interaction ? interaction->free.singles : std::vector<std::string>{}) {
      auto const& single = *std::ranges::find(singles_, name, &Single::correlator);
      std::ranges::transform(free, sample(single.level.observable, single.chain), free.begin(),
                             std::plus{});
    }
    // What was fitted is sampled, and the other follows. Its singles' noise need then not cancel.
    bool const is_shift = interaction && interaction->ratio;
    auto fitted = level.observable;
    if (is_shift) fitted.add(-1, interaction->free.observable);
    auto values = sample(fitted, results.chain);
    for (std::size_t row = 0; row < rows; ++row) {
      if (is_shift) values[row] += free[row];
      samples.energies[row][k] = values[row];
      if (interaction) samples.shifts[row][k] = values[row] - free[row];
      if (level.centre_of_mass)
        samples.centre_of_mass[row][k] = std::sqrt(
            values[row] * values[row] - physics::squared(*results.momentum) * unit_p2[row]);
    }
  }
  return samples;
}
}  // namespace quarkloom::analysis
