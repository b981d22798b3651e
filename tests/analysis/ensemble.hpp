// Ensembles with a known spectrum, and noise that is correlated as that of real correlators is.
#pragma once
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "analysis/data.hpp"

namespace quarkloom::analysis {
/// The same on every platform, as std::normal_distribution is not.
class Gaussian {
 public:
  explicit Gaussian(std::uint64_t seed) : engine_(seed) {}
  double operator()() {
    double const radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  double uniform() { return static_cast<double>((engine_() >> 11U) + 1) * 0x1p-53; }
  std::mt19937_64 engine_;
};

struct Synthetic {
  int configs = 100;
  int times = 20;  // separations 0 to times - 1
  std::vector<double> energies = {0.4, 0.9, 1.6};
  std::vector<std::vector<Complex>> overlaps = {{1.0, 0.8, 0.7}};  // [operator][state]
  int period = 0;                                                  // of a meson, if not 0
  std::vector<int> signs;  // under time reversal; all 1 if empty
  double noise = 0.03;     // of one configuration at separation 0, relative
  double growth = 0.1;     // of that with the separation
  double time_correlation = 0.8;
  double autocorrelation = 0;  // of neighbouring configurations
  bool log_normal = false;     // `noise` and `growth` are then those of the logarithm

  [[nodiscard]] Complex exact(std::size_t a, std::size_t b, int time) const {
    int const sign = signs.empty() ? 1 : signs[a] * signs[b];
    Complex sum;
    for (std::size_t n = 0; n < energies.size(); ++n) {
      double const backward = period > 0 ? sign * std::exp(-energies[n] * (period - time)) : 0;
      sum +=
          overlaps[a][n] * std::conj(overlaps[b][n]) * (std::exp(-energies[n] * time) + backward);
    }
    return sum;
  }

  [[nodiscard]] Data draw(std::uint64_t seed) const {
    Data data{.name = "synthetic",
              .configs = std::vector<Config>(configs),
              .separations = std::vector<int>(times)};
    for (int k = 0; k < configs; ++k) data.configs[k] = 1000 + k;
    std::iota(data.separations.begin(), data.separations.end(), 0);
    auto const size = overlaps.size();
    for (std::size_t a = 0; a < size; ++a) data.sinks.push_back("op" + std::to_string(a));
    data.sources = data.sinks;
    if (period > 0) data.time = {.period = period, .backward = Backward::meson};
    data.values.resize(data.index(configs, 0, 0, 0));
    Gaussian gaussian(seed);
    for (std::size_t k = 0; k < size * size; ++k) fill(data, k / size, k % size, gaussian);
    return data;
  }

 private:
  void fill(Data& data, std::size_t a, std::size_t b, Gaussian& gaussian) const {
    auto const follow = [](double last, double correlation, double fresh) {
      return correlation * last + std::sqrt(1 - correlation * correlation) * fresh;
    };
    std::vector<double> along(configs);
    for (int time = 0; time < times; ++time) {
      int const distance = period > 0 ? std::min(time, period - time) : time;
      double const relative = noise * std::exp(growth * distance);
      double const width = relative * std::sqrt(std::abs(exact(a, a, time) * exact(b, b, time)));
      auto const mean = exact(a, b, time);
      double across = 0;
      for (int config = 0; config < configs; ++config) {
        across = follow(across, config > 0 ? autocorrelation : 0, gaussian());
        along[config] = follow(along[config], time > 0 ? time_correlation : 0, across);
        data.values[data.index(config, a, b, time)] =
            log_normal ? mean * std::exp(relative * (along[config] - relative / 2))
                       : mean + width * along[config];
      }
    }
  }
};

inline Synthetic three_operators() {
  using namespace std::complex_literals;
  return {.times = 14,
          .energies = {0.3, 0.6, 0.95},
          .overlaps = {{1.0, 0.5, 0.3}, {0.6i, -0.9i, 0.4i}, {0.3, 0.2 + 0.3i, -1.0}},
          .noise = 0.005,
          .growth = 0.05};
}
}  // namespace quarkloom::analysis
