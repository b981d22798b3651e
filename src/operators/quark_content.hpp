// operators/quark_content.hpp: a hadron as a polynomial in quark fields and their derivatives, on
// which the symmetries act.
#pragma once
#include <array>
#include <cstdint>
#include <map>
#include <string_view>

#include "physics/cubic_group.hpp"
#include "physics/derivatives.hpp"

namespace quarkloom::operators {
/// The first two are the isospin doublet. A physics::Field's flavor is a position here.
inline constexpr std::array<std::string_view, 5> flavors{"u", "d", "s", "c", "b"};

/// Quarks minus antiquarks: u and d together, then each other flavor.
using QuarkNumbers = std::array<int, flavors.size() - 1>;

class QuarkContent {
 public:
  /// A meson's derivatives stand with its quark. The order of members sorts a baryon's quarks as
  /// its elementals are stored.
  struct Quark {
    std::uint8_t derivatives = 0;
    std::array<std::uint8_t, physics::most_meson_derivatives> axes{};  // the first acts first
    std::uint8_t flavor = 0, spin = 0;

    auto operator<=>(Quark const&) const = default;
  };

  /// A meson's antiquark and quark, or a baryon's three quarks.
  struct Monomial {
    std::uint8_t rank = 2;
    std::array<Quark, 3> quarks{};

    auto operator<=>(Monomial const&) const = default;
    [[nodiscard]] bool is_bar(std::size_t k) const { return rank == 2 && k == 0; }
    [[nodiscard]] physics::Words words() const;
  };

  void add(Complex coefficient, Monomial monomial);
  /// Its elemental must be among physics::stored_names().
  void add(Complex coefficient, physics::Vertex const& vertex);
  void add(Complex coefficient, QuarkContent const& other);

  [[nodiscard]] std::map<Monomial, Complex> const& terms() const { return terms_; }

  /// The operator that annihilates the rotated state.
  [[nodiscard]] QuarkContent rotated(physics::CubicElement const& g) const;

  /// With the third component of isospin one lower, or else one higher.
  [[nodiscard]] QuarkContent laddered(bool lower) const;

  /// Of a meson: charge conjugation, and then u -> d, d -> -u.
  [[nodiscard]] QuarkContent g_conjugated() const;

  /// There must be one.
  [[nodiscard]] Monomial const& largest_term() const;

  /// Adds those of the largest term.
  void count_quarks(QuarkNumbers& numbers) const;

  /// Antilinear in this one.
  [[nodiscard]] Complex overlap(QuarkContent const& other) const;
  [[nodiscard]] double norm() const { return overlap(*this).real(); }

 private:
  std::map<Monomial, Complex> terms_;
};
}  // namespace quarkloom::operators
