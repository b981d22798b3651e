// operators/product_space.hpp: the products of a few hadrons with a given total momentum, and how
// its little group acts on them.
#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "operators/multiplet.hpp"

namespace quarkloom::operators {
using physics::squared;

inline constexpr std::size_t most_hadrons = 3;

/// One entry for each hadron, then zeros.
template <class T>
using Each = std::array<T, most_hadrons>;

/// An exchange of identical hadrons: the one at position k goes to `to[k]`.
struct Exchange {
  Each<int> to{};
  double sign = 1;
};

/// One choice of momenta, which stands for all its images.
struct Orbit {
  Each<physics::Momentum> momenta{};
  /// The elements, by position in the group, that give the same momenta again with an exchange.
  std::vector<std::pair<std::size_t, Exchange>> stabiliser;
};

/// Asks for one G-parity.
struct GParity {
  int sign = 1;
  std::vector<Multiplet const*> images;  // of the hadrons
};

struct ProductSpace {
  /// Identical hadrons are the same pointer. Each has a squared momentum of at most `max_p2`.
  ProductSpace(std::vector<Multiplet const*> multiplets, physics::Momentum total, int max_p2,
               std::optional<GParity> g_parity = {});

  std::vector<Multiplet const*> hadrons;
  std::optional<GParity> parity;
  /// Puts the hadrons' images in the order of the hadrons, if they are the same ones.
  std::optional<Exchange> reordering;
  /// With a G-parity, the little group comes twice: the second time it is followed by G.
  std::vector<physics::CubicElement> group;
  std::vector<std::vector<physics::SmallMatrix>> spin;  // [element][hadron], on the seeds' spins
  std::vector<Orbit> orbits;                            // by ascending sum of squared momenta

  /// For one moving hadron of a spin J, the seeds have a helicity. Column k is that of J - k.
  std::optional<physics::SmallMatrix> helicities;

  [[nodiscard]] bool conjugates(std::size_t element) const {
    return parity && 2 * element >= group.size();
  }

  /// From the spins of a seed to the components of the hadron, or of its image. The element is
  /// followed by `turn`.
  [[nodiscard]] physics::SmallMatrix action(std::size_t element, std::size_t hadron,
                                            physics::CubicElement const& turn) const;

  [[nodiscard]] bool is_fermion() const;
  [[nodiscard]] std::vector<int> twice_isospins() const;

 private:
  /// None if another choice of momenta stands for the orbit.
  [[nodiscard]] std::optional<Orbit> orbit_of(Each<physics::Momentum> const& momenta,
                                              std::vector<Exchange> const& plain,
                                              std::vector<Exchange> const& after_g) const;

  std::vector<physics::SmallMatrix> conjugations_;  // of each hadron
};

[[nodiscard]] QuarkNumbers quark_numbers(std::vector<Multiplet const*> const& hadrons);
}  // namespace quarkloom::operators
