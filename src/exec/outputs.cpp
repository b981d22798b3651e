#include "exec/outputs.hpp"

#include <algorithm>

#include "tensor/sum.hpp"

namespace quarkloom::exec {
Outputs::Outputs(schedule::Schedule const& schedule)
    : schedule_(&schedule),
      projection_(schedule.dag.projection.get()),
      amplitudes_(projection_->amplitudes) {
  for (auto const& trace : schedule.dag.traces) {
    phases_.push_back(schedule::Schedule::index_of(schedule.dag.scope(trace)));
  }
  for (auto const& value : schedule.dag.values) starts_.push_back(starts_.back() + value.size);
  values_.resize(starts_.back());
  for (auto const& selection : projection_->selections)
    factors_.resize(std::max(factors_.size(), tensor::max_vertices * selection.size()));
  std::size_t outputs = 0;
  for (auto const& matrix : projection_->matrices) {
    column_.resize(std::max(column_.size(), matrix.rows));
    outputs += matrix.sinks.size() * matrix.sources.size();
  }
  outputs_.resize(outputs);
}

void Outputs::add_values(std::array<Complex const*, 3> const& traces) {
  std::ranges::fill(values_, 0.0);
  for (auto value = values_.begin(); auto const& [size, terms] : schedule_->dag.values) {
    for (auto const& [coefficient, trace] : terms) {
      Complex const* const numbers = traces.at(phases_[trace]) + schedule_->scalar_slots[trace];
      for (std::uint32_t k = 0; k < size; ++k) value[k] += times(coefficient, numbers[k]);
    }
    value += size;
  }
}

void Outputs::add_amplitudes(graph::AmplitudeTerm const& term) {
  auto const& weights = projection_->weights[term.weights];
  std::array<Complex const*, tensor::max_vertices> factors{};
  Complex* next = factors_.data();
  for (std::uint32_t k = 0; k < weights.factors; ++k) {
    auto const [value, selection, conjugate] = projection_->factors[term.first_factor + k];
    factors[k] = next;
    for (auto const& [index, scale] : projection_->selections[selection]) {
      *next = tensor::conjugate_if(conjugate, times(scale, values_[starts_[value] + index]));
      if (k == 0) *next = times(term.coefficient, *next);
      ++next;
    }
  }
  std::uint32_t const* index = weights.indices.data();
  for (Complex product : weights.coefficients) {
    Complex& amplitude = amplitudes_[term.first_amplitude + *index++];
    for (std::uint32_t k = 0; k < weights.factors; ++k)
      product = times(product, factors[k][*index++]);
    amplitude += product;
  }
}

void Outputs::project(graph::ProjectedMatrix const& matrix, Complex* outputs) {
  for (std::size_t source = 0; source < matrix.sources.size(); ++source) {
    for (std::size_t row = 0; row < matrix.rows; ++row) {
      Complex sum;
      for (auto const& [column, scale] : matrix.sources[source])
        sum += times(scale, amplitudes_[matrix.amplitudes[row * matrix.columns + column]]);
      column_[row] = sum;
    }
    for (std::size_t sink = 0; sink < matrix.sinks.size(); ++sink) {
      Complex sum;
      for (auto const& [row, scale] : matrix.sinks[sink]) sum += times(scale, column_[row]);
      outputs[sink * matrix.sources.size() + source] = sum;
    }
  }
}

std::span<Complex const> Outputs::evaluate(std::array<Complex const*, 3> const& traces) {
  add_values(traces);
  std::ranges::fill(amplitudes_, 0.0);
  for (auto const& term : projection_->terms) add_amplitudes(term);
  for (Complex* next = outputs_.data(); auto const& matrix : projection_->matrices) {
    project(matrix, next);
    next += matrix.sinks.size() * matrix.sources.size();
  }
  return outputs_;
}
}  // namespace quarkloom::exec
