#include "analysis/signs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/fit/averaging.hpp"
#include "analysis/notation.hpp"
#include "analysis/thermal.hpp"
#include "core/error.hpp"
#include "core/in_parallel.hpp"

namespace quarkloom::analysis {
namespace {
struct Trial {
  std::string name;
  int sign = 0;  // if the fits decide it
  bool is_unclear = false;
  Average even, odd;
};

/// Whether the level's backward part could move the last effective mass by the energy's error.
bool can_matter(Level const& level, int period) {
  int const last = std::ranges::max(level.models, {}, &ModelFit::t_max).t_max;
  double const energy = level.energy.value;
  return 4 * std::sinh(energy) * std::exp(-energy * (period - 2 * last)) > level.energy.error;
}

/// Whether taking an unclear sign as even could give a wrong energy.
bool differ(Average const& even, Average const& odd, Shape const& shape) {
  if (even.verdict != Verdict::found) return true;
  auto const [energy, error] = even.level.energy;
  bool const has_odd = odd.verdict == Verdict::found;
  double const change = std::abs(odd.level.energy.value - energy);
  if (shape.thermal == Thermal::none) return !has_odd || change > error;
  // Thermal terms outweigh the backward part, and their models alone move a fit by an error or two.
  return has_odd && change > 3 * std::hypot(error, odd.level.energy.error);
}

Trial try_signs(Folded const& folded, std::size_t element, Resampler const& resampler,
                Options const& options) {
  Trial trial;
  auto shape = folded.shapes[element];
  shape.other_backward = false;
  auto const fit = [&](int sign) {
    shape.mirror = sign;
    auto const size = folded.data.sources.size();
    auto const series = Series::element(shape, folded.data, element / size, element % size);
    trial.name = series.name();
    return average_fits(series, series.resampled(resampler), {thermal_anchor(shape)}, resampler,
                        options);
  };
  auto const& even = trial.even = fit(1);
  bool const has_even = even.verdict == Verdict::found;
  if (has_even && !can_matter(even.level, shape.period)) return trial;
  auto const& odd = trial.odd = fit(-1);
  bool const has_odd = odd.verdict == Verdict::found;
  if (!has_even && !has_odd) return trial;
  if (double const lead = odd.criterion - even.criterion; std::abs(lead) > decisive) {
    trial.sign = lead > 0 ? 1 : -1;
  } else {
    trial.is_unclear = differ(even, odd, shape);
  }
  return trial;
}

/// Whether an element joins two operators that make mostly the same states. Any other is a small
/// difference of large terms, which no fit describes, and which hardly enters a level.
bool is_coherent(Data const& data, std::size_t a, std::size_t b) {
  auto const mean = [&](std::size_t sink, std::size_t source) {
    Complex sum;
    for (std::size_t config = 0; config < data.configs.size(); ++config)
      sum += data.values[data.index(config, sink, source, data.separations.size() / 2)];
    return std::abs(sum);
  };
  return 4 * mean(a, b) * mean(b, a) > mean(a, a) * mean(b, b);
}

Problem unclear(Data const& data, Trial const& trial) {
  auto const energy = [](Average const& each) {
    return each.verdict == Verdict::found ? with_error(each.level.energy) : "no clear energy";
  };
  std::string const hadrons =
      data.time.may_be_thermal ? "; if the states hold several hadrons, also --hadrons" : "";
  return {data.name,
          fmt::format("the data do not show the sign of the backward part, and it matters: {} "
                      "gives {} if it is even in time (cosh), and {} if it is odd (sinh)",
                      trial.name, energy(trial.even), energy(trial.odd)),
          (data.sinks.size() * data.sources.size() == 1
               ? "pass --backward even or --backward odd; for a baryon, --backward other"
               : "pass --backward even, odd or other; if the operators differ under time reversal, "
                 "give each one's sign, as in --backward even,odd") +
              hadrons};
}
}  // namespace

void settle_signs(Folded& folded, Resampler const& resampler, Options const& options,
                  std::vector<std::string>& notes) {
  auto const& data = folded.data;
  auto const size = data.sources.size();
  bool const is_square = data.sinks == data.sources;
  auto const is_diagonal = [&](std::size_t k) { return is_square && k / size == k % size; };
  auto open = folded.open_signs;
  std::erase_if(open, [&](std::size_t k) {
    return is_square && !is_diagonal(k) && !is_coherent(data, k / size, k % size);
  });
  std::vector<Trial> trials(open.size());
  in_parallel(options.threads, open.size(),
              [&](std::size_t k) { trials[k] = try_signs(folded, open[k], resampler, options); });

  // The diagonal elements share their sign, so one that shows it speaks for all.
  int votes = 0;
  for (std::size_t k = 0; k < size && is_square; ++k) {
    if (std::ranges::count(open, k * size + k) == 0) votes += folded.shape(k, k).mirror;
  }
  for (std::size_t k = 0; k < open.size(); ++k) votes += is_diagonal(open[k]) ? trials[k].sign : 0;
  for (std::size_t k = 0; k < open.size(); ++k) {
    int const sign = is_diagonal(open[k]) ? std::clamp(votes, -1, 1) : trials[k].sign;
    if (sign == 0 && trials[k].is_unclear) throw InputError(unclear(data, trials[k]));
    if (sign == 0) continue;
    folded.shapes[open[k]].mirror = sign;
    folded.shapes[open[k]].other_backward = false;
    if (sign < 0)
      notes.push_back(fmt::format("The fits show that ({}) is odd in time.", trials[k].name));
  }
}
}  // namespace quarkloom::analysis
