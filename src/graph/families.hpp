// graph/families.hpp: gathers the networks that have one shape, so that they are planned together.
#pragma once
#include <cstdint>
#include <vector>

#include "tensor/canonical.hpp"
#include "tensor/expressions.hpp"
#include "tensor/id_sets.hpp"
#include "tensor/spin_moves.hpp"

namespace quarkloom::graph {
/// What is asked of a family for one sum of labels.
struct Target {
  std::uint32_t value = 0;                      // in Dag::values
  tensor::SetId spins = tensor::IdSets::empty;  // choices of a spin table for each vertex
};

struct Family {
  tensor::Network network;
  std::uint64_t antisymmetric_ports = 0;  // a bit for each tensor::edge_at()
  std::vector<tensor::Scope> scopes;      // of each slot
  tensor::SumTable labels;
  std::vector<Target> targets;  // for the first sums in `labels`
};

/// Parts each family by the length of its targets' sums over the sink's labels. A long sum repays
/// being multiplied out once for a sink time, where a short one is better left in factors.
[[nodiscard]] std::vector<Family> by_length_of_sums(std::vector<Family> const& families);

/// Finds the family of a network with labels, and numbers its vertices as the family does.
class Families {
 public:
  /// The network is the family's with these labels, times their value, then perhaps conjugated.
  struct Enrolment {
    std::uint32_t family = 0, placement = 0;
    bool conjugate = false;
    tensor::SumEntry labels;
  };

  /// Without `joint_spins`, a family has one spin table at each vertex.
  Families(tensor::Expressions const& expressions, tensor::Canonicaliser& canonicaliser,
           tensor::SpinMoves& moves, bool joint_spins);

  /// For a piece whose arguments refer to `labels`. Networks that are equal up to a sign get equal
  /// numbers, and `coefficient` takes that sign.
  std::uint32_t enrol(tensor::Piece const& piece, tensor::Index const& labels,
                      Complex& coefficient);
  [[nodiscard]] Enrolment const& enrolment(std::uint32_t id) const { return enrolments_[id]; }

  [[nodiscard]] std::vector<tensor::Placement> const& placements(std::uint32_t shape);
  [[nodiscard]] std::vector<Family>& all() { return families_; }

 private:
  void rank_labels();
  Enrolment place(tensor::Piece const& piece, tensor::Index const& labels);
  void add_family(tensor::Network network, tensor::Index const& example);

  tensor::Expressions const* expressions_;
  tensor::Canonicaliser* canonicaliser_;
  tensor::SpinMoves* moves_;
  bool joint_spins_;
  std::vector<tensor::Form> forms_;        // of each shape
  std::vector<std::uint16_t> roles_;       // of each label
  std::vector<std::uint16_t> precedence_;  // of each label
  tensor::Interner enrolment_ids_, family_ids_;
  std::vector<Enrolment> enrolments_;
  std::vector<Family> families_;
};
}  // namespace quarkloom::graph
