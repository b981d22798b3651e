// study/stochastic/hadron_functions.hpp: diagrams of stochastic lines, in the dilution space.
//
// A line is the sum over its dilution index of a solution times a noise. Each hadron takes in the
// halves at its ports, and becomes a meson or baryon function without spins. Those join directly.
//
// In the mixed space only the noises are taken in. The solutions stay lines with 16 spin blocks, so
// the planner still knows which blocks vanish, and may sum hadrons before it applies a solution.
#pragma once
#include <span>
#include <vector>

#include "physics/dilution.hpp"
#include "wick/expand.hpp"

namespace quarkloom::study {
struct Half {
  static constexpr int none = -1;

  int line = none;  // an input of the expansion
  bool is_noise = false, conjugate = false;

  auto operator<=>(Half const&) const = default;
};

struct HadronFunction {
  enum class Kind : std::uint8_t {
    open,
    loop,         // both halves are of one line
    unit,         // the matrix that closes a loop
    with_noises,  // on some ports, and without a spin table
    as_expanded,  // an input of the expansion itself
  };

  Kind kind = Kind::open;
  int elemental = 0;         // an input of the expansion
  std::vector<Half> halves;  // by the elemental's axis
  tensor::SumId spins = 0;   // likewise
  Complex scale = 1;         // of those
};

struct DilutionSpace {
  /// With the outputs of the expansion. An edge's kind is 0 for vectors, or else 1 + its pool, plus
  /// physics::most_pools in a loop.
  tensor::Expressions expressions;
  std::vector<HadronFunction> functions;  // of each input of those
  tensor::SumTable spins;
};

/// Every needed line must be stochastic. Throws wick::LimitError.
[[nodiscard]] DilutionSpace in_dilution_space(wick::Expansion const& expansion);

/// `solutions` are by pool. Throws wick::LimitError.
[[nodiscard]] DilutionSpace in_mixed_space(wick::Expansion const& expansion,
                                           std::span<physics::SolutionShape const> solutions);
}  // namespace quarkloom::study
