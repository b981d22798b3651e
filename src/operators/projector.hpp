// operators/projector.hpp: writes out the operator that a seed stands for.
#pragma once
#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "operators/seeds.hpp"

namespace quarkloom::operators {
struct Factor {
  bool is_image = false;  // then its hadron is the G-parity image of the one at its position
  std::uint8_t member = 0;
  std::array<std::int8_t, 3> opposite{};  // minus the momentum, so that positive ones sort first
  std::uint8_t state = 0;                 // among the hadron's SpinStates

  auto operator<=>(Factor const&) const = default;
};

struct ProjectedTerm {
  Each<Factor> factors{};
  Complex coefficient;
};

/// A hadron's spin components, then the combinations of them that rotations make, up to a phase.
using SpinStates = std::vector<std::vector<Complex>>;

class Projector {
 public:
  /// With `rotated_states`, each element of the group gives one product of spins. Without, it may
  /// give 64, but only of the hadrons' own components. Finally, `turn` rotates the whole operator.
  Projector(ProductSpace const& space, physics::Irrep const& irrep, int row,
            std::vector<physics::IsospinState> couplings, bool rotated_states,
            physics::CubicElement const& turn = {});

  [[nodiscard]] SpinStates const& states(Multiplet const& hadron) const {
    return states_.at(&hadron);
  }

  /// At most this many for one seed.
  [[nodiscard]] double most_terms() const;

  /// Products that differ only in the order of identical hadrons are merged.
  [[nodiscard]] std::vector<ProjectedTerm> terms(Orbit const& orbit, Seed const& seed) const;

 private:
  using Image = std::vector<std::pair<std::uint8_t, Complex>>;  // of states

  void add(ProjectedTerm term, bool is_conjugated, std::vector<ProjectedTerm>& terms) const;

  ProductSpace const* space_;
  int row_;
  std::vector<physics::CubicElement> turned_;  // each element, and then the turn
  std::vector<physics::SmallMatrix> irrep_;    // of each element
  std::vector<physics::IsospinState> couplings_;
  std::map<Multiplet const*, SpinStates> states_;
  std::vector<std::vector<std::vector<Image>>> images_;  // [hadron][element][component]
};
}  // namespace quarkloom::operators
