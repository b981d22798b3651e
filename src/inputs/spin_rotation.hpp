// inputs/spin_rotation.hpp: takes a perambulator from a file's basis to g5 tau in the Dirac-Pauli
// basis.
#pragma once
#include <array>
#include <cstddef>
#include <span>

#include "core/complex.hpp"
#include "physics/spin.hpp"

namespace quarkloom::inputs {
inline constexpr std::size_t spins = physics::spins;
inline constexpr std::size_t spin_blocks = std::size_t{physics::spins} * physics::spins;

class SpinRotation {
 public:
  explicit SpinRotation(physics::GammaBasis basis);

  /// Reads 16 consecutive blocks from `in`, and writes each block of `out` that is not null. The
  /// two must not overlap. Returns the squared norm of all of `in`.
  [[nodiscard]] double apply(std::span<Complex const> in, std::span<Complex* const> out) const;

  /// As apply(), with the results in place of the inputs.
  [[nodiscard]] double apply_in_place(std::span<Complex> blocks) const;

 private:
  /// In both bases a result is a real combination of at most four blocks of the file.
  struct Combination {
    std::array<std::size_t, 4> blocks{};
    std::array<double, 4> weights{};
    std::size_t terms = 0;

    void apply(Complex const* in, std::size_t stride, std::span<Complex> out) const;
  };
  std::array<Combination, spin_blocks> combinations_;
};
}  // namespace quarkloom::inputs
