// inputs/spin_rotation.hpp: takes a perambulator from a file's basis to g5 tau in the Dirac-Pauli
// basis.
#pragma once
#include <array>
#include <cstddef>
#include <span>

#include "core/complex.hpp"
#include "physics/spin.hpp"
#include "tensor/conversion.hpp"

namespace quarkloom::inputs {
inline constexpr std::size_t spins = physics::spins;
inline constexpr std::size_t spin_blocks = std::size_t{physics::spins} * physics::spins;

/// For a conversion that only checks.
inline constexpr std::array<Complex*, spin_blocks> no_blocks{};

class SpinRotation {
 public:
  /// A reflection of time first turns tau into R tau R^-1, with R = g4 g5.
  explicit SpinRotation(physics::GammaBasis basis, bool reflects_time = false);

  /// The U of U tau U^-1.
  [[nodiscard]] static physics::SpinMatrix matrix(physics::GammaBasis basis, bool reflects_time);

  /// Reads 16 consecutive blocks from `in`, and writes each block of `out` that is not null. The
  /// two must not overlap. Returns the squared norm of all of `in`.
  [[nodiscard]] double apply(std::span<Complex const> in, std::span<Complex* const> out) const;

  /// Likewise from single precision. Returns whether all of `in` is finite.
  [[nodiscard]] bool apply(std::span<std::complex<float> const> in,
                           std::span<Complex* const> out) const;

  /// As apply(), with the results in place of the inputs.
  [[nodiscard]] double apply_in_place(std::span<Complex> blocks) const;

  /// In both bases a result is a real combination of at most four blocks of the file.
  [[nodiscard]] std::array<tensor::BlockSum, spin_blocks> const& sums() const { return sums_; }

 private:
  std::array<tensor::BlockSum, spin_blocks> sums_;
};
}  // namespace quarkloom::inputs
