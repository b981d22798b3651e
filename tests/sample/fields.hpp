// Gauge fields for tests.
#pragma once
#include "commands/sample/settings.hpp"
#include "sample/markov_chain.hpp"

namespace quarkloom::sample::test {
/// A 4^3 x 4 field that is far from the free one.
inline gauge::GaugeField rough_field() {
  MarkovChain chain(4, 4, commands::ensemble_beta, 7);
  chain.advance(10, 1);
  return chain.field();
}
}  // namespace quarkloom::sample::test
