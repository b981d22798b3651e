#include "plot/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/notation.hpp"
#include "plot/chart.hpp"
#include "plot/spectrum.hpp"

namespace quarkloom::plot {
namespace {
using analysis::Estimate;

constexpr std::size_t most_curves = 12;

template <class Item>
std::span<Item const> shown(std::vector<Item> const& items) {
  return std::span(items).first(std::min(items.size(), most_curves));
}

std::string label(std::size_t number, analysis::Level const& level) {
  return fmt::format("E{} {} {}", number, level.is_upper_bound ? "≤" : "=",
                     analysis::with_error(level.energy));
}

/// A ratio's points have the errors of the shift, and so must the band behind them.
void add_band(Chart& chart, double from, double to, std::size_t number,
              analysis::Level const& level) {
  auto const& interaction = level.interaction;
  if (!interaction || !interaction->ratio) {
    chart.band(from, to, level.energy, number, label(number, level));
    return;
  }
  chart.band(from, to, {level.energy.value, interaction->shift.error}, number,
             fmt::format("ΔE{} {} {}, by ratio", number, level.is_upper_bound ? "≤" : "=",
                         analysis::with_error(interaction->shift)));
}

Figure correlators(Analysed const& one) {
  Chart chart(one.name + ": correlators (crosses are negative)", "separation t / a", "|C(t)|");
  chart.set("set logscale y\nset format y '%.0e'\nset offsets 0.5, 0.5, 0, 0");
  auto const curves = shown(one.results.correlators);
  for (std::size_t k = 0; k < curves.size(); ++k) {
    std::string title = curves[k].name;
    for (double const sign : {1, -1}) {
      bool any = false;
      for (auto const& [time, value, error] : curves[k].correlator) {
        double const size = sign * value;
        if (size <= 0) continue;
        chart.row(time + offset(k, curves.size()), size, std::max(size - error, size / 10),
                  size + error);
        any = true;
      }
      chart.series(sign > 0 ? "with yerrorbars" : "with yerrorbars pointtype 2", k, title);
      if (any) title.clear();
    }
  }
  return chart.figure("correlators");
}

/// Those of a correlator without an energy.
Figure bare_effective_masses(Analysed const& one) {
  Chart chart(one.name + ": effective masses", "separation t / a", "aE");
  chart.set("set offsets 0.5, 0.5, graph 0.05, graph 0.05");
  auto const curves = shown(one.results.correlators);
  for (std::size_t k = 0; k < curves.size(); ++k) {
    for (auto const& [time, value, error] : curves[k].effective_mass)
      chart.row(time + offset(k, curves.size()), value, error);
    chart.series("with yerrorbars", k, curves[k].name);
  }
  return chart.figure("effective-masses");
}

Figure effective_masses(Analysed const& one) {
  auto const levels = shown(one.results.fit);
  if (levels.empty()) return bare_effective_masses(one);
  Chart chart(one.name + ": effective masses, best fits and levels", "separation t / a", "aE");
  Interval times;
  Interval energies;
  double const finest = levels.front().energy.error;
  for (std::size_t k = 0; k < levels.size(); ++k) {
    auto const& level = levels[k];
    auto const& best = level.models.front();
    bool const is_ratio = level.interaction && level.interaction->ratio;
    add_band(chart, best.t_min, best.t_max, k, level);
    times.cover(best.t_min);
    times.cover(best.t_max);
    energies.cover(level.energy.value, (k == 0 ? 8 : 2) * level.energy.error);
    for (auto const& point : level.model_mass)
      chart.row(point.time + offset(k, levels.size()), point.value);
    chart.series("with lines dashtype 2", k);
    for (auto const& [time, value, error] :
         (is_ratio ? *level.interaction->ratio : one.results.fitted[level.curve]).effective_mass) {
      if (error > level.energy.value / 2) continue;  // such points would hide the others
      chart.row(time + offset(k, levels.size()), value, error);
      times.cover(time);
      if (std::abs(value - level.energy.value) < 40 * finest && error < 12 * finest)
        energies.cover(value, error);
    }
    chart.series("with yerrorbars", k);
  }
  chart.range('x', times.low, times.high, 0.5);
  chart.range('y', energies.low, energies.high, 1e-6 * energies.high);
  return chart.figure("effective-masses");
}

/// Vague fits would hide the others.
bool is_shown(analysis::ModelFit const& fit, analysis::Level const& level) {
  return fit.energy.error < 5 * level.energy.error;
}

Figure fit_starts(Analysed const& one) {
  auto const levels = shown(one.results.fit);
  Chart chart(one.name + ": fits by their start (open: 1 exponential, filled: more)",
              "first separation of the fit", "aE");
  Interval times;
  Interval energies;
  for (auto const& level : levels) {
    for (auto const& fit : level.by_start) {
      if (is_shown(fit, level)) times.cover(fit.t_min);
    }
  }
  if (times.low > times.high) return chart.figure("fit-starts");
  for (std::size_t k = 0; k < levels.size(); ++k) {
    add_band(chart, times.low - 0.4, times.high + 0.4, k, levels[k]);
    energies.cover(levels[k].energy.value, 4 * levels[k].energy.error);
    for (bool const is_single : {true, false}) {
      for (auto const& fit : levels[k].by_start) {
        if (is_shown(fit, levels[k]) && (fit.exponentials == 1) == is_single)
          chart.row(fit.t_min + offset(k, levels.size()) + 0.12 * (fit.exponentials - 1),
                    fit.energy.value, fit.energy.error);
      }
      chart.series(is_single ? "with yerrorbars pointtype 6" : "with yerrorbars pointtype 7", k);
    }
  }
  chart.range('x', times.low, times.high, 0.6);
  chart.range('y', energies.low, energies.high, 1e-6 * energies.high);
  if (times.high - times.low < 12) chart.set("set xtics 1");
  return chart.figure("fit-starts");
}

/// An operator's normalisation is arbitrary, so each has its own unit.
Figure overlaps(Analysed const& one) {
  auto const levels = shown(one.results.fit);
  Chart chart(one.name + ": overlaps", "", "|Z|² over the largest of the operator");
  if (levels.size() < 2 ||
      std::ranges::any_of(levels, [](auto const& level) { return level.overlaps.empty(); }))
    return chart.figure("overlaps");
  auto const& operators = levels.front().overlaps;
  std::vector<double> largest(operators.size());
  for (std::size_t op = 0; op < operators.size(); ++op) {
    for (auto const& level : levels)
      largest[op] = std::max(largest[op], std::abs(level.overlaps[op].magnitude.value));
    chart.name_column(op, operators[op].name, true);
  }
  for (std::size_t k = 0; k < levels.size(); ++k) {
    for (std::size_t op = 0; op < operators.size(); ++op) {
      auto const [value, error] = levels[k].overlaps[op].magnitude;
      double const share = std::abs(value) / largest[op];
      chart.row(op + 2 * offset(k, levels.size()), share * share, 2 * share * error / largest[op],
                0.7 / levels.size());
    }
    chart.series("with boxerrorbars fillstyle solid 0.5", k, label(k, levels[k]));
  }
  chart.set(fmt::format("set lmargin 12\nset xrange [-0.6:{}]\nset yrange [0:1.2]",
                        operators.size() - 0.4));
  return chart.figure("overlaps");
}

Figure lanczos(Analysed const& one) {
  auto const& steps = one.results.lanczos_steps;
  Chart chart(one.name + ": Lanczos, as a check of the fit", "order", "aE");
  if (std::ranges::all_of(steps, [](auto const& step) { return step.levels.empty(); }))
    return chart.figure("lanczos");
  Estimate const fit = one.results.fit.front().energy;
  chart.band(steps.front().order - 0.5, steps.back().order + 0.5, fit, 0,
             "fit: " + label(0, one.results.fit.front()));
  Interval energies;
  energies.cover(fit.value, 8 * fit.error);
  for (auto const& [order, levels] : steps) {
    if (levels.empty()) continue;
    auto const [value, error] = levels.front().energy;
    chart.row(order, value, error);
    if (2 * order > steps.back().order) energies.cover(value, 2 * error);
  }
  chart.series("with yerrorbars", 1, "lowest Ritz value");
  chart.range('x', steps.front().order, steps.back().order, 0.5);
  chart.range('y', energies.low, energies.high, 1e-6 * energies.high);
  if (steps.size() < 10) chart.set("set xtics 1");
  return chart.figure("lanczos");
}

Figure history(Analysed const& one) {
  auto const& [name, values, smoothed] = one.results.history;
  auto const& configs = one.configs;
  bool const has_streams = configs.front().stream != configs.back().stream;
  auto const x = [&](std::size_t k) {
    return has_streams ? static_cast<int>(k + 1) : configs[k].number;
  };
  Chart chart("History of " + name, has_streams ? "configuration, by stream" : "configuration",
              "C");
  chart.set("set format y '%g'");  // the default rounds small values until neighbours read alike
  Interval range;
  for (std::size_t k = 0; k < values.size(); ++k) {
    chart.row(x(k), values[k]);
    range.cover(values[k]);
    if (k > 0 && configs[k].stream != configs[k - 1].stream)
      chart.set(
          fmt::format("set arrow from {0}.5, graph 0 to {0}.5, graph 1 nohead dashtype 2", k));
  }
  chart.series("with points pointsize 0.4", 0, "values");
  for (std::size_t k = 0; k < smoothed.size(); ++k) chart.row(x(k), smoothed[k]);
  chart.series("with lines linewidth 2", 2, "smoothed");
  for (auto const& flag : one.results.flagged) {
    std::size_t const k = std::ranges::find(configs, flag.config) - configs.begin();
    chart.row(x(k), values[k]);
    chart.set(fmt::format("set label {} at {}, {:.8g} offset 1,0",
                          plot::quoted(name_of(flag.config)), x(k), values[k]));
  }
  chart.series("with points pointtype 6 pointsize 1.4", 1, "flagged");
  chart.range('x', x(0), x(configs.size() - 1), 0.5);
  chart.range('y', range.low, range.high, 1e-6 * std::abs(range.high) + 1e-300);
  return chart.figure("history");
}
}  // namespace

std::vector<Figure> figures_of(Analysed const& one, analysis::Scales const& scales) {
  return {correlators(one), effective_masses(one),          fit_starts(one),
          overlaps(one),    spectrum_of({&one, 1}, scales), lanczos(one),
          history(one)};
}
}  // namespace quarkloom::plot
