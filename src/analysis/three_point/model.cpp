#include "analysis/three_point/model.hpp"

#include <algorithm>
#include <cmath>

namespace quarkloom::analysis {
namespace {
// Widths of the priors on logarithms. Those of gaps and amplitudes are as in fit/tower.cpp.
constexpr double width_of_energy = 0.3;
constexpr double width_of_gap = 0.7;
constexpr double width_of_amplitude = 1.5;

// In units of the scale: the element that is wanted, which the data alone should fix, and the rest.
constexpr double width_of_lowest = 100;
constexpr double width_of_outside = 5;

constexpr int oscillating_states = 2;
constexpr std::size_t most_parameters = 2000;

bool has_oscillation(Level const& level) {
  return level.series->shape().oscillates || level.models.front().oscillating > 0;
}
}  // namespace

double ThreePointModel::Term::at(int time) const {
  return (oscillates && time % 2 != 0 ? -1 : 1) * std::exp(-gap * time);
}

double ThreePointModel::End::excess(int time) const {
  int const back = shape->period - time;
  double const round_trip = shape->period > 0 ? std::exp(-energy * (back - time)) : 0;
  double sum = 0;
  for (auto const& term : terms)
    sum += term.amplitude *
           (term.at(time) + (shape->mirror != 0 ? shape->mirror * round_trip * term.at(back) : 0));
  if (backward != 0) sum += backward * round_trip * std::exp(-backward_gap * back);
  return sum + constant * std::sqrt(round_trip);
}

double ThreePointModel::Values::sum(int separation) const {
  double const tilt = std::exp((source.energy - sink.energy) / 2);
  double total = 0;
  for (auto element = elements.begin(); auto const& left : sink.terms) {
    double const after = left.at(1) * tilt;
    for (auto const& right : source.terms) {
      double const before = right.at(1) / tilt;
      double inner = 0;
      double power = 1;
      for (int insertion = 1; insertion < separation; ++insertion) {
        power *= before;
        inner = (inner + power) * after;
      }
      total += *element++ * inner;
    }
  }
  double const whole = std::pow(tilt, separation);
  auto next = outside.begin();
  for (auto const& term : sink.terms) total += *next++ * term.at(separation) * whole;
  for (auto const& term : source.terms) total += *next++ * term.at(separation) / whole;
  return total;
}

double ThreePointModel::Values::three_point(InsertionTime time) const {
  auto const [separation, insertion] = time;
  double value = 0;
  if (is_summed) {
    int const back = sink.shape->period - separation;
    value = sum(separation);
    if (mirror != 0)
      value +=
          mirror * sum(back) * std::exp((sink.energy + source.energy) * (separation - back) / 2);
  } else {
    for (auto element = elements.begin(); auto const& left : sink.terms) {
      double row = 0;
      for (auto const& right : source.terms) row += *element++ * right.at(insertion);
      value += row * left.at(separation - insertion);
    }
    value *= std::exp((sink.energy - source.energy) * (insertion - 0.5 * separation));
  }
  return value / std::sqrt(sink.excess(separation) * source.excess(separation));
}

ThreePointModel::ThreePointModel(Element const& element, int states, double scale)
    : element_(&element), states_(states), scale_(scale) {
  std::vector<double> const zeros(most_parameters);
  double const* next = zeros.data();
  std::size_t const sinks = end_at(*element.sink, next).terms.size();
  std::size_t const sources =
      element.has_one_state() ? sinks : end_at(*element.source, next).terms.size();
  size_ = (next - zeros.data()) + sinks * sources + (element.is_summed ? sinks + sources : 0) +
          (element.period_of_sum() > 0 ? 1 : 0);
}

ThreePointModel::End ThreePointModel::end_at(TwoPoint const& side, double const*& next) const {
  auto const& level = side.state->level;
  double const lowest = level.energy.value;
  // A fitted state stands for several, the lowest of which lies below it.
  auto const [fitted_gap, fitted_amplitude] =
      level.excitation.value_or(Excitation{std::min(lowest, 1.0), 0.3});
  double const gap = fitted_gap / 2;
  int const origin = level.series->times().front();
  End end{lowest * std::exp(width_of_energy * *next++), {Term{}}};
  end.shape = &side.shape;
  for (int state = 1; state < states_; ++state) {
    Term& term =
        end.terms.emplace_back(Term{end.terms.back().gap + gap * std::exp(width_of_gap * *next++)});
    double const unit = std::abs(fitted_amplitude) * std::exp(term.gap * origin);
    term.amplitude = unit * (fitted_amplitude > 0 ? std::exp(width_of_amplitude * *next) : *next);
    term.overlap = std::sqrt(fitted_amplitude > 0 ? term.amplitude : unit);
    term.is_positive = fitted_amplitude > 0;
    ++next;
  }
  for (int state = 0; state < oscillating_states && has_oscillation(level); ++state) {
    double const above = state == 0
                             ? (lowest + gap) * std::exp(width_of_energy * *next) - end.energy
                             : end.terms.back().gap + fitted_gap * std::exp(width_of_gap * *next);
    end.terms.push_back({above, next[1], 1, true});
    next += 2;
  }
  if (side.shape.other_backward && side.shape.period > 0) {
    end.backward_gap = fitted_gap * (1 + *next++) / 2;
    end.backward = *next++;
  }
  if (side.shape.thermal != Thermal::none && side.shape.period > 0) end.constant = 2 * *next++;
  return end;
}

ThreePointModel::Values ThreePointModel::at(std::span<double const> parameters) const {
  double const* next = parameters.data();
  Values values{.sink = end_at(*element_->sink, next), .is_summed = element_->is_summed};
  values.source = element_->has_one_state() ? values.sink : end_at(*element_->source, next);
  values.first_element = next - parameters.data();
  double const lowest = scale_ * width_of_lowest * *next++;
  values.elements.push_back(lowest);
  std::size_t const columns = values.source.terms.size();
  for (std::size_t k = 1; k < values.sink.terms.size() * columns; ++k) {
    auto const& left = values.sink.terms[k / columns];
    auto const& right = values.source.terms[k % columns];
    double element = scale_ * spread * left.overlap * right.overlap * *next++;
    if (k / columns == k % columns && element_->has_one_state()) {
      element += lowest * left.amplitude;
    } else if (k / columns == k % columns && left.is_positive && right.is_positive) {
      element += lowest * left.overlap * right.overlap;
    }
    values.elements.push_back(element);
  }
  for (auto const* end : {&values.sink, &values.source}) {
    for (std::size_t k = 0; values.is_summed && k < end->terms.size(); ++k) {
      double const width = k == 0 ? width_of_lowest : width_of_outside * end->terms[k].overlap;
      values.outside.push_back(scale_ * width * *next++);
    }
  }
  // It is +1 or -1, as the current is even or odd in time, which only the data tell.
  if (element_->period_of_sum() > 0) values.mirror = *next;
  return values;
}
}  // namespace quarkloom::analysis
