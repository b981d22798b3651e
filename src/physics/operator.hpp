// physics/operator.hpp: hadron operators as sums of ordered products of quark vertices.
#pragma once
#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/complex.hpp"

namespace quarkloom::physics {
using Momentum = std::array<int, 3>;  // in units of 2 pi / L

[[nodiscard]] constexpr int squared(Momentum const& p) {
  return p[0] * p[0] + p[1] * p[1] + p[2] * p[2];
}

/// The two time slices of a correlator.
enum class Side : std::uint8_t { sink, source };

/// The elemental without derivatives; see physics/derivatives.hpp.
inline constexpr std::string_view local_elemental = "local";

/// One dataset of an elementals file.
struct Elemental {
  int rank = 2;  // 2 for a meson, 3 for a baryon
  std::string name;
  Momentum momentum{};

  auto operator<=>(Elemental const&) const = default;
};

[[nodiscard]] inline std::string name_of(Side side) {
  return side == Side::sink ? "sink" : "source";
}

/// "meson local".
[[nodiscard]] inline std::string name_of(Elemental const& elemental) {
  return (elemental.rank == 2 ? "meson " : "baryon ") + elemental.name;
}

struct Field {
  int flavor = 0;  // index into the deck's flavors
  bool bar = false;

  auto operator<=>(Field const&) const = default;
};

/// One meson (abar, b) or baryon (a, b, c): the sum of spin(...) Phi(...) times its fields in
/// order.
struct Vertex {
  std::vector<Field> fields;
  std::vector<Complex> spin;  // row-major over the fields' spins: 16 or 64 entries
  Elemental elemental;
};

struct OperatorTerm {
  Complex coefficient;
  std::vector<Vertex> vertices;  // in the order written; never empty
};

[[nodiscard]] inline Momentum total_momentum(OperatorTerm const& term) {
  Momentum total{};
  for (auto const& vertex : term.vertices) {
    for (std::size_t k = 0; k < total.size(); ++k) total[k] += vertex.elemental.momentum[k];
  }
  return total;
}

/// All terms have an odd number of fields, or all an even one.
struct Operator {
  std::vector<OperatorTerm> terms;
};

[[nodiscard]] inline bool is_fermionic(Operator const& op) {
  std::size_t fields = 0;
  for (auto const& vertex : op.terms.front().vertices) fields += vertex.fields.size();
  return fields % 2 == 1;
}
}  // namespace quarkloom::physics
