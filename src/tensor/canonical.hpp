// tensor/canonical.hpp: recognises equal networks, and equal parts of different networks.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "tensor/network.hpp"

namespace quarkloom::tensor {
/// A renumbering of vertices and ports that gives the canonical network. The original value,
/// conjugated if `conjugate`, is `scale` times the canonical one.
struct Placement {
  bool conjugate = false;
  Complex scale = 1;
  int count = 0;
  std::array<std::uint8_t, max_vertices> vertices{};  // the old vertex at each new position
  std::array<std::uint8_t, max_vertices> orders{};    // into port_orders, for each old vertex
};

/// Two parts are equal if their skeletons are, and their labels under some placement of each.
struct Form {
  std::uint32_t skeleton = 0;
  std::vector<Placement> placements;  // all of them, so more than one for a symmetric skeleton
};

class Canonicaliser {
 public:
  /// With `conjugation`, a network and its complex conjugate have one skeleton.
  Canonicaliser(Catalog const& catalog, SumTable& spin_tables, bool conjugation)
      : catalog_(&catalog), spin_tables_(&spin_tables), conjugation_(conjugation) {}

  /// `slots` must be connected and hold a vertex. `tables` covers just the ports whose line is in
  /// it.
  [[nodiscard]] Form form(Network const& network, Slots slots, Spins const& tables);

  /// The whole of a connected network, renumbered.
  [[nodiscard]] Network place(Network const& network, Placement const& placement);

  /// The labels in their new positions. The value has the placement's scale and any sign.
  [[nodiscard]] SumEntry place(SumEntry const& entry, Placement const& placement) const;
  [[nodiscard]] Sum place(Sum const& sum, Placement const& placement) const;

  /// The indices that `slots` leave open, in canonical order.
  [[nodiscard]] std::vector<Edge> open_edges(Network const& network, Slots slots,
                                             Spins const& tables, Placement const& placement) const;

 private:
  class Walk;
  class Wiring;
  ScaledSum moved(SumId table, int order, bool conjugate);

  Catalog const* catalog_;
  SumTable* spin_tables_;
  bool conjugation_;
  Interner skeletons_;
  std::vector<ScaledSum> moved_tables_;
};
}  // namespace quarkloom::tensor
