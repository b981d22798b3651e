// operators/multiplet.hpp: a hadron with all its isospin and spin components. How they transform is
// worked out from their quarks, so no phase can be assumed wrongly.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "operators/quark_content.hpp"

namespace quarkloom::operators {
struct Component {
  std::string name, expression;  // for a deck's `hadrons`
  QuarkContent content;
};

struct Multiplet {
  std::string name, place;
  bool is_baryon = false;
  std::vector<std::string> members;                // from the highest third component down
  std::vector<std::vector<Component>> components;  // [member][spin]
  int derivatives = 0;                             // the most in a term

  /// Of a hadron from make_basis(), whose spin components are the states of a spin J along z.
  struct Continuum {
    std::string flavor;  // the hadron whose basis it is from
    int parity = 1;
    bool is_hybrid = false;
  };
  std::optional<Continuum> continuum;

  [[nodiscard]] int twice_isospin() const { return static_cast<int>(members.size()) - 1; }
  [[nodiscard]] int spins() const { return static_cast<int>(components.front().size()); }

  /// Column k is the image of spin component k.
  [[nodiscard]] physics::SmallMatrix matrix(physics::CubicElement const& g) const;

  /// Column k is the G-parity image of spin component k, in the components of `other`. None if it
  /// is not among them.
  [[nodiscard]] std::optional<physics::SmallMatrix> g_conjugation(Multiplet const& other) const;

  /// Throws InputError unless the components are orthogonal and of one norm, rotate into each
  /// other, and make an isospin multiplet with the phases of Condon and Shortley.
  void check() const;
};

/// The action of a spinor matrix on the operators that annihilate the states of a spin.
[[nodiscard]] physics::SmallMatrix on_annihilated(int twice_spin,
                                                  physics::SmallMatrix const& spinor);

/// Throws InputError if one is a linear combination of others, as Fierz identities can make it.
/// Otherwise their products are independent too. A multiplet may be listed several times.
void check_independent(std::vector<Multiplet const*> const& multiplets, char const* option);
}  // namespace quarkloom::operators
