#include "plot/matrix_elements.hpp"

#include <cmath>

#include "analysis/notation.hpp"
#include "plot/chart.hpp"

namespace quarkloom::plot {
namespace {
constexpr std::size_t colour_of_result = 0;

void add_result(Chart& chart, analysis::MatrixElement const& element, Interval times,
                Interval values) {
  values.cover(element.value.value, element.value.error);
  chart.range('x', times.low, times.high, 0.6);
  chart.range('y', values.low, values.high, 1e-6 * std::abs(element.value.value) + 1e-300);
  if (times.high - times.low < 12) chart.set("set xtics 1");
  chart.band(times.low - 2, times.high + 2, element.value, colour_of_result,
             "joint fit: " + analysis::with_error(element.value));
}

Figure ratios_figure(analysis::MatrixElement const& element, std::size_t number) {
  Chart chart(element.correlator + ": " + name_of(element),
              "insertion time less half the separation", "ratio");
  auto const name = fmt::format("ratios-{}", number);
  if (element.ratios.empty()) return chart.figure(name);
  Interval times;
  Interval values;
  for (auto const& curve : element.ratios) {
    for (auto const& [time, value, error] : curve.points) {
      times.cover(time - 0.5 * curve.separation);
      values.cover(value, error);
    }
  }
  add_result(chart, element, times, values);
  for (std::size_t k = 0; k < element.ratios.size(); ++k) {
    auto const& [separation, points, model] = element.ratios[k];
    double const shift = 0.5 * offset(k, element.ratios.size()) - 0.5 * separation;
    std::size_t const colour = 1 + k % 5;
    for (auto const& point : model) chart.row(point.time + shift, point.value);
    chart.series("with lines linewidth 1", colour);
    for (auto const& [time, value, error] : points) chart.row(time + shift, value, error);
    chart.series("with yerrorbars", colour, fmt::format("separation {}", separation));
  }
  return chart.figure(name);
}

Figure slopes_figure(analysis::MatrixElement const& element, std::size_t number) {
  Chart chart(element.correlator + ": " + name_of(element), "separation t / a",
              "slope of the summed ratio");
  auto const name = fmt::format("summed-{}", number);
  if (element.slopes.empty()) return chart.figure(name);
  Interval times;
  Interval values;
  for (auto const& [time, value, error] : element.slopes) {
    times.cover(time);
    values.cover(value, error);
  }
  add_result(chart, element, times, values);
  for (auto const& [time, value, error] : element.slopes) chart.row(time, value, error);
  chart.series("with yerrorbars", 1, "from each separation to the next");
  return chart.figure(name);
}
}  // namespace

std::vector<Figure> figures_of(analysis::MatrixElement const& element, std::size_t number) {
  return {ratios_figure(element, number), slopes_figure(element, number)};
}
}  // namespace quarkloom::plot
