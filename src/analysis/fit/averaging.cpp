#include "analysis/fit/averaging.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/fit/candidates.hpp"
#include "analysis/fit/constrained.hpp"
#include "analysis/fit/oscillation.hpp"

namespace quarkloom::analysis {
namespace {
/// If even the best fit is less likely than this, no model describes the data.
constexpr double least_p_value = 1e-5;

/// A briefer signal would leave only one exponential from its very start, with the higher states in
/// it. The noisy times after it still tell how fast the correlator falls.
constexpr std::size_t fewest_times = 6;

bool decays(Rows const& resampled, std::size_t usable, Resampler const& resampler) {
  for (std::size_t time = 1; time < usable; ++time) {
    std::vector<double> falls;
    for (auto const& row : resampled) falls.push_back(std::abs(row[0]) - std::abs(row[time]));
    if (falls[0] > resampler.threshold(3) * resampler.error(falls)) return true;
  }
  return false;
}

/// How a fit's parameter moves in each resample, to first order.
std::vector<double> shifts(Parameter const& parameter, Candidate const& fit,
                           Rows const& resampled) {
  std::vector<double> result;
  for (auto const& row : resampled) {
    double shift = 0;
    for (std::size_t k = 0; k < fit.points.size(); ++k) {
      shift += parameter.response[k] * (row[fit.points[k]] - resampled[0][fit.points[k]]);
    }
    result.push_back(fit.widening * shift);
  }
  return result;
}

/// One quantity, averaged over the models.
class Mixture {
 public:
  explicit Mixture(std::size_t rows) : shifts_(rows) {}

  /// `shifts` are its moves in each resample, and `unseen` is a variance that they do not show.
  void add(double weight, double value, std::vector<double> const& shifts, double unseen) {
    parts_.emplace_back(weight, value);
    mean_ += weight * value;
    unseen_ += weight * unseen;
    for (std::size_t row = 0; row < shifts.size(); ++row) shifts_[row] += weight * shifts[row];
  }

  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] std::vector<double> const& shifts() const { return shifts_; }
  [[nodiscard]] double statistical(Resampler const& resampler) const {
    return std::hypot(resampler.error(shifts_), std::sqrt(unseen_));
  }
  [[nodiscard]] double unseen() const { return std::sqrt(unseen_); }
  [[nodiscard]] double spread() const {
    double variance = 0;
    for (auto const& [weight, value] : parts_)
      variance += weight * (value - mean_) * (value - mean_);
    return std::sqrt(variance);
  }
  [[nodiscard]] double error(Resampler const& resampler) const {
    return std::hypot(statistical(resampler), spread());
  }

 private:
  std::vector<std::pair<double, double>> parts_;
  std::vector<double> shifts_;
  double mean_ = 0;
  double unseen_ = 0;
};

/// The criterion ignores how well a fit fixes the energy. A short, late window thus keeps a small
/// weight with a huge scatter, and would set the error although it says nothing about the level.
/// So weights fall with the square of an error that is far above the typical one.
void temper_vague_fits(std::vector<Candidate>& fits) {
  double const best = fits[0].criterion;
  auto const error = [](Candidate const& fit) { return fit.widening * fit.level.energy.error; };
  double total = 0;
  double logs = 0;
  for (auto const& fit : fits) {
    double const weight = std::exp((best - fit.criterion) / 2);
    total += weight;
    logs += weight * std::log(error(fit));
  }
  double const limit = 5 * std::exp(logs / total);
  for (auto& fit : fits) fit.criterion += 4 * std::log(std::max(1.0, error(fit) / limit));
  std::ranges::stable_sort(fits, {}, &Candidate::criterion);
}

double total_weight(std::vector<Candidate> const& fits) {
  double total = 0;
  for (auto const& fit : fits) total += std::exp((fits[0].criterion - fit.criterion) / 2);
  return total;
}

/// No criterion favours a state that hides in the noise, although it is there. So a fit that
/// assumes a whole tower gets as much weight as all others together.
void add_constrained_fit(Series const& series, Aim const& aim, Candidates& found,
                         Resampler const& resampler, Options const& options) {
  auto& fits = found.fits;
  auto fit = constrained_fit(series, aim, found, resampler, options);
  if (!fit) return;
  fit->criterion = fits[0].criterion - 2 * std::log(total_weight(fits));
  fits.insert(fits.begin(), std::move(*fit));
}

std::vector<Point> model_mass(Candidate const& fit, Series const& series) {
  auto const& shape = series.shape();
  auto const at = [&](int time) {
    double sum = 0;
    for (auto const& [kind, energy, amplitude] : fit.terms)
      sum += amplitude.value *
             shape.term(kind, energy.value, time, fit.summary.t_min, fit.summary.t_max);
    return sum;
  };
  std::vector<Point> masses;
  for (auto k = fit.points.front(); k < fit.points.back(); ++k) {
    int const early = series.times()[k];
    int const late = series.times()[k + 1];
    double const mass = effective_mass(shape, at(early) / at(late), early, late);
    if (std::isfinite(mass)) masses.push_back({early, mass});
  }
  return masses;
}

/// `response` is the energy's derivative by the series' value at each time.
void set_history(Series const& series, std::vector<double> const& response, Level& level) {
  auto const mean = series.mean();
  for (auto const& row : series.linearized()) {
    double sum = 0;
    for (std::size_t k = 0; k < mean.size(); ++k) sum += response[k] * (row[k] - mean[k]);
    level.observable.history.push_back(sum);
  }
  for (std::size_t k = 0; k < mean.size(); ++k) level.log_response.push_back(response[k] * mean[k]);
}

Average combine(std::vector<Candidate> const& fits, Series const& series, Rows const& resampled,
                Resampler const& resampler) {
  double const total = total_weight(fits);
  std::vector<double> response(series.times().size());
  Average average;
  Mixture energy(resampled.size());
  Mixture log_amplitude(resampled.size());
  for (auto const& fit : fits) {
    auto& model = average.level.models.emplace_back(fit.summary);
    model.weight = std::exp((fits[0].criterion - fit.criterion) / 2) / total;
    for (std::size_t k = 0; k < fit.points.size(); ++k)
      response[fit.points[k]] += model.weight * fit.widening * fit.level.energy.response[k];
    auto const moves = shifts(fit.level.energy, fit, resampled);
    // The skew is mostly in rare samples, so its shift is as uncertain as it is large.
    double const unseen =
        fit.level.energy.unseen_variance + std::pow(fit.level.energy.skew_shift, 2);
    model.energy.error = std::hypot(resampler.error(moves), std::sqrt(unseen));
    energy.add(model.weight, model.energy.value, moves, unseen);

    auto const& amplitude = fit.level.amplitude;
    auto logs = shifts(amplitude, fit, resampled);
    for (std::size_t row = 0; row < logs.size(); ++row)
      logs[row] = logs[row] / amplitude.value + moves[row] * model.t_min;
    double const skew =
        amplitude.skew_shift / amplitude.value + fit.level.energy.skew_shift * model.t_min;
    log_amplitude.add(model.weight,
                      std::log(amplitude.value) + fit.level.energy.value * model.t_min + skew, logs,
                      skew * skew + amplitude.unseen_variance / std::pow(amplitude.value, 2));
  }
  average.level.energy = {energy.mean(), energy.error(resampler)};
  average.level.observable = {
      energy.mean(), {}, {{series.name(), std::hypot(energy.unseen(), energy.spread())}}};
  set_history(series, response, average.level);
  average.level.model_mass = model_mass(fits.front(), series);
  double const stretch = log_amplitude.error(resampler) / resampler.error(log_amplitude.shifts());
  for (double const shift : log_amplitude.shifts()) {
    average.amplitudes.push_back(std::exp(log_amplitude.mean() + stretch * shift));
  }
  return average;
}
}  // namespace

std::size_t usable_times(Rows const& resampled, Resampler const& resampler, double sigmas) {
  auto const& mean = resampled.front();
  std::size_t count = 0;
  while (count < mean.size() &&
         mean[count] > resampler.threshold(sigmas) * resampler.error(column(resampled, count)))
    ++count;
  return count;
}

Average average_fits(Series const& series, Rows const& resampled, Aim const& aim,
                     Resampler const& resampler, Options const& options) {
  if (auto shape = series.shape();
      !shape.oscillates && oscillates(series.times(), resampled, resampler)) {
    shape.oscillates = true;
    return average_fits(series.with_shape(shape), resampled, aim, resampler, options);
  }
  auto const usable = series.shape().oscillates ? oscillating_signal(resampled, resampler)
                                                : usable_times(resampled, resampler);
  if (usable < 3) return {Verdict::no_signal};
  if (!decays(resampled, usable, resampler)) return {Verdict::no_decay};
  auto const end = std::max(usable, std::min(fewest_times, series.times().size()));
  auto found = candidate_fits(series, end, aim, resampler, options);
  auto& fits = found.fits;
  Average none{.verdict = Verdict::no_model, .criterion = found.criterion};
  std::ranges::stable_sort(fits, {}, &Candidate::criterion);
  // A window and a model that the user chose are reported, however bad.
  bool const chosen = options.fit_start && options.exponentials;
  if (fits.empty() || (fits[0].summary.p_value < least_p_value && !chosen)) return none;
  double const best = fits[0].criterion;
  temper_vague_fits(fits);
  add_constrained_fit(series, aim, found, resampler, options);
  auto average = combine(fits, series, resampled, resampler);
  average.criterion = found.criterion;
  average.level.excitation = found.excitation;
  average.level.by_start = std::move(found.by_start);
  average.level.criterion = best;
  average.level.amplitude = average.amplitudes.front();
  average.level.times_with_signal = static_cast<int>(usable);
  if (!(average.level.energy.value > 2 * average.level.energy.error)) return none;
  return average;
}
}  // namespace quarkloom::analysis
