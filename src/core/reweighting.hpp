// core/reweighting.hpp: samples that carry their weights.
#pragma once
#include <numeric>
#include <span>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom {
/// Scaled to a mean of 1.
[[nodiscard]] inline std::vector<double> relative_weights(std::vector<double> weights) {
  double const mean =
      std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
  for (auto& weight : weights) weight /= mean;
  return weights;
}

/// Turns each x_i into m + w_i (x_i - m), where m is the weighted mean and the weights are
/// relative. The plain mean is then m, and the scatter gives its error to first order. In any
/// resample, the weighted mean is exactly m + mean(x_i - m) / mean(w_i) of the new values.
template <class Sample>
void reweight(std::span<double const> weights, Sample const& sample) {
  std::vector<Complex> mean(sample(0).size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (auto at = mean.begin(); Complex const value : sample(i))
      *at++ += weights[i] / static_cast<double>(weights.size()) * value;
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (auto at = mean.begin(); Complex & value : sample(i)) {
      value = *at + weights[i] * (value - *at);
      ++at;
    }
  }
}
}  // namespace quarkloom
