// study/stochastic/diluted_inputs.hpp: the inputs that a plan reads in place of stochastic lines.
#pragma once
#include <map>
#include <vector>

#include "study/stochastic/pools.hpp"

namespace quarkloom::study {
struct DilutedInput {
  inputs::DilutedPart part{};
  int pool = 0, noise = 0;  // the latter by its position in the pool
  physics::Side to{}, from{};
  bool by_spin = false;

  auto operator<=>(DilutedInput const&) const = default;
};

/// They are numbered after the inputs of the expansion.
class DilutedInputs {
 public:
  DilutedInputs() = default;
  DilutedInputs(PoolUses const& pools, deck::Deck const& deck, std::size_t first);

  [[nodiscard]] int of_half(wick::LineSource const& line, bool is_noise, int noise,
                            bool by_spin) const;
  [[nodiscard]] int of_unit(int pool) const {
    return numbers_.at({inputs::DilutedPart::unit, pool});
  }

  /// Null for any other input.
  [[nodiscard]] DilutedInput const* find(int input) const {
    return input >= first_ && input - first_ < std::ssize(all_) ? &all_[input - first_] : nullptr;
  }

 private:
  int first_ = 0;
  std::vector<DilutedInput> all_;
  std::map<DilutedInput, int> numbers_;
};
}  // namespace quarkloom::study
