// physics/spin.hpp: Euclidean Dirac matrices. Everything but a file is in the Dirac-Pauli basis.
#pragma once
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/complex.hpp"

namespace quarkloom::physics {
inline constexpr int spins = 4;

struct SpinMatrix {
  std::array<Complex, 16> entries{};  // row-major

  Complex& operator()(int row, int column) { return entries[spins * row + column]; }
  Complex operator()(int row, int column) const { return entries[spins * row + column]; }
  bool operator==(SpinMatrix const&) const = default;
};

[[nodiscard]] SpinMatrix operator+(SpinMatrix const& a, SpinMatrix const& b);
[[nodiscard]] SpinMatrix operator*(SpinMatrix const& a, SpinMatrix const& b);
[[nodiscard]] SpinMatrix operator*(Complex factor, SpinMatrix const& a);
[[nodiscard]] SpinMatrix adjoint(SpinMatrix const& a);
[[nodiscard]] SpinMatrix unit_matrix();

enum class GammaBasis : std::uint8_t { dirac_pauli, degrand_rossi };

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 2> basis_names{"dirac-pauli", "degrand-rossi"};

[[nodiscard]] inline std::string name_of(GammaBasis basis) {
  return std::string(basis_names.at(static_cast<std::size_t>(basis)));
}

/// g1 to g4 for mu = 1 to 4, and g5 = g1 g2 g3 g4 for mu = 5.
[[nodiscard]] SpinMatrix gamma(int mu, GammaBasis basis = GammaBasis::dirac_pauli);

/// The unitary U for which U gamma(mu, basis) U^dagger = gamma(mu).
[[nodiscard]] SpinMatrix to_dirac_pauli(GammaBasis basis);

/// Bit 4 a + b stands for sink spin a and source spin b.
using SpinBlocks = std::bitset<std::size_t{spins} * spins>;

/// The bases differ: Pp selects two spins in one, and (1 + g5) / 2 selects two in the other.
struct UsedSpins {
  std::array<SpinBlocks, 2> by_basis{~SpinBlocks{}, ~SpinBlocks{}};

  [[nodiscard]] SpinBlocks& in(GammaBasis basis) {
    return by_basis.at(static_cast<std::size_t>(basis));
  }
  [[nodiscard]] SpinBlocks in(GammaBasis basis) const {
    return by_basis.at(static_cast<std::size_t>(basis));
  }
  bool operator==(UsedSpins const&) const = default;
};
}  // namespace quarkloom::physics
