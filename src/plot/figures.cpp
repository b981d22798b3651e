#include "plot/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "analysis/notation.hpp"

namespace quarkloom::plot {
namespace {
using analysis::Estimate;

constexpr std::size_t most_curves = 12;

/// Collects series, each with its data in the script.
class Chart {
 public:
  Chart(std::string const& title, std::string_view x_label, std::string_view y_label)
      : text_(fmt::format("set title {}\nset xlabel '{}'\nset ylabel '{}'\n", plot::quoted(title),
                          x_label, y_label)) {}

  void set(std::string const& command) { text_ += command + '\n'; }

  template <class... Numbers>
  void row(Numbers... numbers) {
    rows_ += fmt::format("{:.12g}\n", fmt::join(std::array{static_cast<double>(numbers)...}, " "));
  }

  /// Of the rows since the last one, if there are any.
  void series(std::string_view with, std::size_t colour, std::string const& title = {}) {
    if (rows_.empty()) return;
    std::string const block = fmt::format("$series{}", plots_.size() + 1);
    text_ += fmt::format("{} << END\n{}END\n", block, rows_);
    rows_.clear();
    plots_.push_back(fmt::format("{} {} linetype {} {}", block, with, colour % 6 + 1,
                                 title.empty() ? "notitle" : "title " + plot::quoted(title)));
  }

  void band(double from, double to, Estimate energy, std::size_t colour, std::string const& title) {
    for (double const x : {from, to})
      row(x, energy.value - energy.error, energy.value + energy.error);
    series("with filledcurves", colour, title);
    for (double const x : {from, to}) row(x, energy.value);
    series("with lines linewidth 1", colour);
  }

  /// With a margin, so that the range is never empty.
  void range(char axis, double low, double high, double least_margin) {
    double const margin = std::max(0.06 * (high - low), least_margin);
    set(fmt::format("set {}range [{:.8g}:{:.8g}]", axis, low - margin, high + margin));
  }

  [[nodiscard]] Figure figure(std::string name) const {
    if (plots_.empty()) {
      return {std::move(name), text_ +
                                   "set label 'Nothing was found' at graph 0.5,0.5 center\n"
                                   "plot [0:1] [1:2] 3 notitle\n"};
    }
    return {std::move(name), fmt::format("{}plot {}\n", text_, fmt::join(plots_, ", \\\n     "))};
  }

 private:
  std::string text_, rows_;
  std::vector<std::string> plots_;
};

struct Interval {
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();

  void cover(double value, double error = 0) {
    low = std::min(low, value - error);
    high = std::max(high, value + error);
  }
};

/// Series are moved apart a little, so that their error bars do not hide each other.
double shift(std::size_t index, std::size_t count) {
  return 0.4 * (index - (count - 1) / 2.0) / count;
}

template <class Item>
std::span<Item const> shown(std::vector<Item> const& items) {
  return std::span(items).first(std::min(items.size(), most_curves));
}

std::string label(std::size_t number, analysis::Level const& level) {
  return fmt::format("E{} {} {}", number, level.is_upper_bound ? "≤" : "=",
                     analysis::with_error(level.energy));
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
        chart.row(time + shift(k, curves.size()), size, std::max(size - error, size / 10),
                  size + error);
        any = true;
      }
      chart.series(sign > 0 ? "with yerrorbars" : "with yerrorbars pointtype 2", k, title);
      if (any) title.clear();
    }
  }
  return chart.figure("correlators");
}

Figure effective_masses(Analysed const& one) {
  auto const& results = one.results;
  Chart chart(one.name + ": effective masses and fits", "separation t / a", "aE");
  Interval times;
  Interval energies;
  auto const levels = shown(results.fit);
  for (std::size_t k = 0; k < levels.size(); ++k) {
    auto const energy = levels[k].energy;
    auto const& models = levels[k].models;
    chart.band(models.front().t_min, models.front().t_max, energy, k, label(k, levels[k]));
    times.cover(models.front().t_min);
    times.cover(models.front().t_max);
    energies.cover(energy.value, (k == 0 ? 8 : 2) * energy.error);
  }
  auto const& curves = results.fitted;
  if (levels.empty()) return chart.figure("effective-masses");
  double const finest = levels.front().energy.error;
  for (std::size_t k = 0; k < curves.size(); ++k) {
    auto const level = std::ranges::find(levels, static_cast<int>(k), &analysis::Level::curve);
    if (level == levels.end()) continue;
    double const fitted = level->energy.value;
    for (auto const& [time, value, error] : curves[k].effective_mass) {
      if (error > fitted / 2) continue;  // such points would hide the others
      chart.row(time + shift(k, curves.size()), value, error);
      times.cover(time);
      if (std::abs(value - fitted) < 40 * finest && error < 12 * finest)
        energies.cover(value, error);
    }
    chart.series("with yerrorbars", level - levels.begin(), curves[k].name);
  }
  chart.range('x', times.low, times.high, 0.5);
  chart.range('y', energies.low, energies.high, 1e-6 * energies.high);
  return chart.figure("effective-masses");
}

struct Mark {
  Estimate energy;
  bool is_upper_bound = false;
};
using Column = std::pair<std::string, std::vector<Mark>>;

Figure spectrum(std::string const& title, std::vector<Column> const& columns) {
  Chart chart(title, "", "aE");
  if (std::ranges::all_of(columns, [](Column const& each) { return each.second.empty(); }))
    return chart.figure("spectrum");
  Interval energies;
  for (auto const& column : columns) {
    for (auto const& [energy, is_upper_bound] : column.second)
      energies.cover(energy.value, energy.error);
  }
  double const span = std::max(energies.high - energies.low, 1e-6 * energies.high);
  // Narrow columns have no room for a number beside its band, nor for names side by side.
  bool const crowded = columns.size() > 5;
  auto const font = std::clamp<std::size_t>(110 / columns.size(), 5, 11);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    // A tic's own label would be read as a format.
    chart.set(fmt::format(
        "set label {} at first {}, graph 0 {}", plot::quoted(columns[k].first), k,
        crowded ? "right rotate by 35 offset 0,-0.7 font ',11'" : "center offset 0,-1"));
    double height = -std::numeric_limits<double>::infinity();
    auto marks = columns[k].second;
    std::ranges::sort(marks, {}, [](Mark const& mark) { return mark.energy.value; });
    for (auto const& [energy, is_upper_bound] : marks) {
      // The numbers of close levels stack up, a line apart.
      height = std::max(energy.value + (crowded ? energy.error : 0), height + span / 18);
      chart.band(k - 0.3, k + (crowded ? 0.3 : 0.1), energy, k, "");
      auto const place = crowded ? fmt::format("{}, {:.8g} center offset 0,0.4", k, height)
                                 : fmt::format("{}, {:.8g} left", k + 0.12, height);
      chart.set(fmt::format("set label '{}{}' at {} front font ',{}'", is_upper_bound ? "≤ " : "",
                            analysis::with_error(energy), place, font));
      if (is_upper_bound) {
        chart.set(
            fmt::format("set arrow from {:.8g}, {:.8g} rto 0, {:.8g} linetype {} filled size "
                        "screen 0.014,25 fixed front",
                        k - 0.25, energy.value, -span / 10, k % 6 + 1));
      }
      energies.cover(height);
    }
  }
  chart.set(fmt::format("unset xtics\nset bmargin {}", crowded ? 5 : 3));
  chart.set(fmt::format("set xrange [-0.5:{}]", columns.size() - 0.4));
  chart.range('y', energies.low, energies.high, span / 5);
  return chart.figure("spectrum");
}

Mark mark_of(Estimate energy) { return {energy}; }
Mark mark_of(analysis::LanczosLevel const& level) { return {level.energy}; }
Mark mark_of(analysis::Level const& level) { return {level.energy, level.is_upper_bound}; }

template <class Level>
std::vector<Mark> energies_of(std::vector<Level> const& levels) {
  std::vector<Mark> marks;
  marks.reserve(levels.size());
  for (auto const& level : levels) marks.push_back(mark_of(level));
  return marks;
}

Figure spectrum_by_method(Analysed const& one) {
  auto const& results = one.results;
  std::vector<Column> columns{{"fit", energies_of(results.fit)}};
  if (results.gevp) columns.emplace_back("GEVP", energies_of(results.gevp->energies));
  if (!results.lanczos.empty()) columns.emplace_back("Lanczos", energies_of(results.lanczos));
  return spectrum(one.name + ": spectrum", columns);
}

Figure lanczos(Analysed const& one) {
  auto const& steps = one.results.lanczos_steps;
  Chart chart(one.name + ": convergence of Lanczos", "order", "aE");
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

std::vector<Figure> figures_of(Analysed const& one) {
  return {correlators(one), effective_masses(one), spectrum_by_method(one), lanczos(one),
          history(one)};
}

Figure spectrum_of(std::span<Analysed const> all) {
  std::vector<Column> columns;
  for (auto const& one : all) columns.emplace_back(one.name, energies_of(one.results.fit));
  return spectrum("Spectrum", columns);
}
}  // namespace quarkloom::plot
