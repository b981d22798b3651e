// study/stochastic/hadron_functions.hpp: diagrams of stochastic lines, in the dilution space.
//
// A line is the sum over its dilution index of a solution times a noise. Each hadron takes in the
// halves at its ports, and becomes a meson or baryon function without spins. Those join directly.
#pragma once
#include <array>
#include <vector>

#include "wick/expand.hpp"

namespace quarkloom::study {
struct Half {
  int line = 0;  // an input of the expansion
  bool is_noise = false, conjugate = false;

  auto operator<=>(Half const&) const = default;
};

struct HadronFunction {
  enum class Kind : std::uint8_t {
    open,
    loop,  // both halves are of one line
    unit,  // the matrix that closes a loop
  };

  Kind kind = Kind::open;
  int elemental = 0;         // an input of the expansion
  std::vector<Half> halves;  // by the elemental's axis
  tensor::SumId spins = 0;   // likewise
  Complex scale = 1;         // of those
};

struct DilutionSpace {
  /// With the outputs of the expansion. An edge's kind is its pool, plus physics::most_pools in a
  /// loop.
  tensor::Expressions expressions;
  std::vector<HadronFunction> functions;  // of each input of those
  tensor::SumTable spins;
};

/// Every needed line must be stochastic. Throws wick::LimitError.
[[nodiscard]] DilutionSpace in_dilution_space(wick::Expansion const& expansion);
}  // namespace quarkloom::study
