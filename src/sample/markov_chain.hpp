// sample/markov_chain.hpp: draws gauge fields with the weight of Wilson's plaquette action.
#pragma once
#include <cstdint>

#include "gauge/gauge_field.hpp"

namespace quarkloom::sample {
/// Starts from the free field. The links depend on the seed alone, bit for bit.
class MarkovChain {
 public:
  MarkovChain(int extent, int nt, double beta, std::uint64_t seed)
      : field_(extent, nt), beta_(beta), seed_(seed) {}

  /// One update is a sweep of the heat bath and three of over-relaxation.
  void advance(int updates, int threads);

  [[nodiscard]] gauge::GaugeField const& field() const { return field_; }

 private:
  void sweep(bool heat_bath, int threads);

  gauge::GaugeField field_;
  double beta_;
  std::uint64_t seed_;
  std::uint64_t sweeps_ = 0;
};
}  // namespace quarkloom::sample
