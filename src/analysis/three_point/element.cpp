#include "analysis/three_point/element.hpp"

#include <cmath>
#include <numeric>

namespace quarkloom::analysis {
namespace {
// Dividing by a value is nearly linear in its noise only above this many errors.
constexpr double sigmas_of_a_divisor = 3;
}  // namespace

Observable mean_of(Rows const& rows, std::size_t index) {
  Observable mean{.history = column(rows, index)};
  mean.value =
      std::reduce(mean.history.begin(), mean.history.end()) / static_cast<double>(rows.size());
  for (double& value : mean.history) value -= mean.value;
  return mean;
}

Observable times_power(Observable const& a, Observable const& b, double power) {
  double const factor = std::pow(b.value, power);
  Observable product = a.mapped(0, factor);
  product.add(power * a.value * factor / b.value, b).value = a.value * factor;
  return product;
}

TwoPoint::TwoPoint(State const& of) : state(&of), shape(of.level.series->shape()) {
  auto const& series = *of.level.series;
  auto const rows = series.linearized();
  for (std::size_t k = 0; k < series.times().size(); ++k) {
    int const time = series.times()[k];
    if (shape.period > 0 && 2 * time > shape.period) break;
    auto mean = mean_of(rows, k);
    if (mean.value > sigmas_of_a_divisor * of.chain.binned_error(mean)) {
      values.emplace(time, std::move(mean));
    } else if (!values.empty() && time > values.rbegin()->first + 2) {
      break;
    }
  }
}

double TwoPoint::round_trip(int time) const {
  return shape.state(state->level.energy.value, time, time);
}
}  // namespace quarkloom::analysis
