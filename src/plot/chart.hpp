// plot/chart.hpp: builds one figure's script.
#pragma once
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <vector>

#include "analysis/observable.hpp"
#include "plot/gnuplot.hpp"

namespace quarkloom::plot {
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

  void band(double from, double to, analysis::Estimate energy, std::size_t colour,
            std::string const& title) {
    for (double const x : {from, to})
      row(x, energy.value - energy.error, energy.value + energy.error);
    series("with filledcurves", colour, title);
    for (double const x : {from, to}) row(x, energy.value);
    series("with lines linewidth 1", colour);
  }

  /// In place of a tic, whose own label would be read as a format.
  void name_column(std::size_t column, std::string const& name, bool is_slanted) {
    if (column == 0) set(fmt::format("unset xtics\nset bmargin {}", is_slanted ? 7 : 3));
    set(fmt::format(
        "set label {} at first {}, graph 0 {}", plot::quoted(name), column,
        is_slanted ? "right rotate by 35 offset 0,-0.7 font ',11'" : "center offset 0,-1"));
  }

  /// With a margin, so that the range is never empty.
  void range(char axis, double low, double high, double least_margin) {
    double const margin = std::max(0.06 * (high - low), least_margin);
    set(fmt::format("set {}range [{:.8g}:{:.8g}]", axis, low - margin, high + margin));
  }

  [[nodiscard]] Figure figure(std::string name) const {
    if (plots_.empty()) return {std::move(name)};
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
inline double offset(std::size_t index, std::size_t count) {
  return 0.4 * (index - (count - 1) / 2.0) / count;
}
}  // namespace quarkloom::plot
