// physics/current.hpp: the currents of three-point functions, and the times at which they act.
#pragma once
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "physics/operator.hpp"
#include "physics/spin.hpp"

namespace quarkloom::physics {
inline constexpr int gammas = 16;
inline constexpr std::string_view local_kernel = "local";

/// g1^b0 g2^b1 g3^b2 g4^b3, with n = b0 + 2 b1 + 4 b2 + 8 b3.
[[nodiscard]] SpinMatrix gamma_product(int n);

/// The shares of those in a matrix, without the ones that are only rounding.
[[nodiscard]] std::map<int, Complex> in_gamma_products(SpinMatrix const& matrix);

/// The signs of g5 G^dagger g5, and of G under a reflection of time.
[[nodiscard]] int sign_when_mirrored(int gamma);
[[nodiscard]] int sign_when_reflected(int gamma);

/// All of a term of a current but its flavors: exp(-iq.x) Gamma(n) K.
struct Bilinear {
  std::string kernel;
  int gamma = 0;
  Momentum momentum{};

  auto operator<=>(Bilinear const&) const = default;
};

/// "local/gamma_8/p_0_0_1".
[[nodiscard]] std::string name_of(Bilinear const& bilinear);

/// The weight of each antiquark with each quark.
using FlavorMatrix = std::map<std::array<int, 2>, Complex>;

using Current = std::map<Bilinear, FlavorMatrix>;

/// The current's times s, from the source.
struct Insertions {
  enum class Kind : std::uint8_t { listed, between, summed };
  static constexpr std::array<std::string_view, 3> names{"listed", "between", "summed"};

  Kind kind = Kind::listed;
  std::vector<int> times;  // of an output's axis; for `summed`, one 0

  /// The first this many are computed at a separation.
  [[nodiscard]] std::size_t count_at(int separation) const {
    return kind == Kind::between ? separation + 1 : times.size();
  }
  bool operator==(Insertions const&) const = default;
};

[[nodiscard]] constexpr std::string_view name_of(Insertions::Kind kind) {
  return Insertions::names.at(static_cast<std::size_t>(kind));
}
}  // namespace quarkloom::physics
