#include "study/stochastic/diluted_inputs.hpp"

namespace quarkloom::study {
using inputs::DilutedPart;

DilutedInputs::DilutedInputs(PoolUses const& pools, deck::Deck const& deck, std::size_t first)
    : first_(static_cast<int>(first)) {
  auto const add = [&](DilutedInput const& input) {
    if (numbers_.try_emplace(input, first + all_.size()).second) all_.push_back(input);
  };
  for (auto const& [pool, use] : pools) {
    add({DilutedPart::unit, pool});
    for (auto const& line : use.lines) {
      auto const [to, from] = line.first;
      for (int noise = 0; noise < std::ssize(deck.pools[pool].noises); ++noise) {
        for (bool const by_spin : {false, true}) {
          add({DilutedPart::solution, pool, noise, to, from, by_spin});
          add({DilutedPart::noise, pool, noise, from, from, by_spin});
        }
      }
    }
  }
}

int DilutedInputs::of_half(wick::LineSource const& line, bool is_noise, int noise,
                           bool by_spin) const {
  return numbers_.at({is_noise ? DilutedPart::noise : DilutedPart::solution, line.pool, noise,
                      is_noise ? line.from : line.to, line.from, by_spin});
}
}  // namespace quarkloom::study
