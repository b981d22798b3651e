// tensor/canonical.hpp: recognises equal networks, and equal parts of different networks.
#pragma once
#include <array>
#include <cstdint>
#include <vector>

#include "tensor/interner.hpp"
#include "tensor/network.hpp"

namespace quarkloom::tensor {
/// A renumbering of vertices and ports that gives the canonical network, which is the conjugate of
/// the original one if `conjugate`.
struct Placement {
  bool conjugate = false;
  int count = 0;
  std::array<std::uint8_t, max_vertices> vertices{};  // the old vertex at each new position
  std::array<std::uint8_t, max_vertices> orders{};    // into port_orders, for each old vertex
};

/// Two parts are equal if their skeletons are, and their labels and spins under some placement of
/// each.
struct Form {
  std::uint32_t skeleton = 0;
  std::vector<Placement> placements;  // all of them, so more than one for a symmetric skeleton
};

/// Some of a network's dense tensors, which must be connected and hold a vertex.
struct Subnetwork {
  Slots slots = 0;
  /// The vertices whose spins are summed over, at the ports whose line is in the part. Any other
  /// has fixed spins there.
  std::uint16_t summed = 0;
};

/// The indices of a part, in canonical order.
struct OpenEdges {
  std::vector<Edge> all;
  /// Those at the ends of lines whose vertex is outside the part and has fixed spins.
  std::vector<Edge> loose;
};

class Canonicaliser {
 public:
  /// With `conjugation`, a network and its complex conjugate have one skeleton.
  Canonicaliser(Catalog const& catalog, bool conjugation)
      : catalog_(&catalog), conjugation_(conjugation) {}

  [[nodiscard]] Form form(Network const& network, Subnetwork part);

  /// The labels in their new positions. The value has any sign.
  [[nodiscard]] SumEntry place(SumEntry const& entry, Placement const& placement) const;
  [[nodiscard]] Sum place(Sum const& sum, Placement const& placement) const;

  /// Of the placed sum, up to a factor.
  [[nodiscard]] std::uint64_t hash_of(Sum const& sum, Placement const& placement,
                                      Sum& scratch) const;

 private:
  Catalog const* catalog_;
  bool conjugation_;
  Interner skeletons_;
};

/// The whole of a connected network, renumbered.
[[nodiscard]] Network place(Network const& network, Placement const& placement);

[[nodiscard]] OpenEdges open_edges(Network const& network, Subnetwork part,
                                   Placement const& placement);
}  // namespace quarkloom::tensor
