// wick/sources.hpp: the perambulators and elementals behind the inputs of a tensor::Catalog.
#pragma once
#include <map>
#include <set>
#include <variant>
#include <vector>

#include "physics/derivatives.hpp"
#include "physics/dilution.hpp"
#include "tensor/network.hpp"

namespace quarkloom::wick {
/// g5 tau(to, from). With that factor a backward line is the adjoint of the forward one.
struct LineSource {
  int quark = 0;
  physics::Side to{}, from{};
  int pool = physics::no_pool;  // then the line stands for the estimate from any noise of that pool

  auto operator<=>(LineSource const&) const = default;
};

struct ElementalSource {
  physics::Elemental elemental;
  physics::Side side{};

  auto operator<=>(ElementalSource const&) const = default;
};

/// g5 I(to, from) for any current of these quarks: that of its antiquark field, and that of its
/// quark field. A backward line is always the adjoint of a forward one.
struct InsertedSource {
  std::array<int, 2> quarks{};
  physics::Side to{}, from{};

  auto operator<=>(InsertedSource const&) const = default;
};

using Source = std::variant<LineSource, ElementalSource, InsertedSource>;

struct Quarks {
  std::vector<int> of_flavor;
  std::vector<bool> g5_hermitian;       // of each quark
  std::set<int> without_annihilation;   // the quarks whose lines only join the two sides
  std::map<int, physics::Pools> pools;  // by quark; without an entry, its lines are exact
  std::set<int> conjugates;             // the flavors whose lines are all mirrored
};

/// Adds inputs to a catalog as they are first used, with the symmetries that they have.
class Sources {
 public:
  /// `elementals` are all that the run checks, which decides whether Phi(-p) can come from Phi(p).
  Sources(tensor::Catalog& catalog, Quarks quarks, std::set<physics::Elemental> elementals,
          bool use_symmetry, physics::DeclaredDerivatives derivatives);

  /// The line <q qbar>, with the quark at edges[0] on side `to` and the antiquark at edges[1].
  tensor::Line line(int flavor, physics::Side to, physics::Side from,
                    std::array<tensor::Edge, 2> edges);

  /// Likewise through a current, whose antiquark and quark fields have these flavors.
  tensor::Line inserted(std::array<int, 2> flavors, physics::Side to, physics::Side from,
                        std::array<tensor::Edge, 2> edges);

  [[nodiscard]] bool annihilates(int flavor) const {
    return !quarks_.without_annihilation.contains(quarks_.of_flavor[flavor]);
  }

  /// The elemental, conjugated at the source. Throws LimitError if the catalog is full.
  tensor::SignedLabel label(physics::Elemental const& elemental, physics::Side side);

  [[nodiscard]] std::vector<Source> const& all() const { return sources_; }

 private:
  int input(Source const& source, tensor::Input properties);

  tensor::Catalog* catalog_;
  Quarks quarks_;
  std::set<physics::Elemental> elementals_;
  bool use_symmetry_;
  physics::DeclaredDerivatives derivatives_;
  std::map<Source, int> inputs_;
  std::vector<Source> sources_;
};
}  // namespace quarkloom::wick
