// physics/derivatives.hpp: what the names of derivative elementals mean, and the symmetries that
// follow. See docs/elementals.md.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "physics/operator.hpp"

namespace quarkloom::physics {
inline constexpr int most_meson_derivatives = 3;
inline constexpr int most_baryon_derivatives = 2;

/// The letters x, y and z in the order in which they act: one word for a meson, and one for each
/// quark of a baryon. Those of `local` are empty.
using Words = std::vector<std::string>;

/// None unless the name is `local`, a meson's like Dxy, or one of a baryon's stored_names().
[[nodiscard]] std::optional<Words> words_of(int rank, std::string_view name);

[[nodiscard]] std::string name_of_words(std::span<std::string const> words);

/// `local`, and all that are stored with up to this many derivatives. Shorter ones come first.
[[nodiscard]] std::vector<std::string> stored_names(int rank, int derivatives);

/// Whether an elemental named like Dxy is that derivative, as its file must declare. Otherwise only
/// `local` has symmetries.
struct DeclaredDerivatives {
  bool of_mesons = false, of_baryons = false;

  [[nodiscard]] bool of_rank(int rank) const { return rank == 2 ? of_mesons : of_baryons; }
};

/// A meson is `sign` times the adjoint of this elemental, which may be itself.
struct Adjoint {
  Elemental elemental;
  int sign = 1;
};
[[nodiscard]] std::optional<Adjoint> adjoint_of(Elemental const& elemental,
                                                DeclaredDerivatives declared);

/// A bit for each axis of a baryon that changes places with the other marked ones for a sign.
[[nodiscard]] unsigned antisymmetric_axes(Elemental const& elemental, DeclaredDerivatives declared);
inline constexpr unsigned all_three_axes = 0b111;

/// A meson's derivative vanishes along an axis on which its momentum is half the lattice's extent.
[[nodiscard]] bool vanishes_on(Elemental const& elemental, Momentum const& lattice);
}  // namespace quarkloom::physics
