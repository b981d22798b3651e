// graph/spin_members.hpp: counts the tensors and terms that spins give a part of a family's
// network.
//
// The count for a part is the product of those for its vertices, each of which has a set of spin
// tables. It is corrected for the combinations of tables that do not occur.
#pragma once
#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "graph/families.hpp"
#include "graph/spin_context.hpp"

namespace quarkloom::graph {
/// For one set of a vertex's spin tables.
class SpinMembers {
 public:
  SpinMembers(SpinContext& context, tensor::SetId tables) : context_(&context), tables_(tables) {}

  [[nodiscard]] std::size_t tables() const { return context_->sets[tables_].size(); }

  /// The distinct factors that the tables have at these ports.
  std::vector<tensor::SumId> const& of(tensor::Part part);
  [[nodiscard]] bool has_sums(std::uint16_t ports);

  /// What all members of `whole` split into.
  struct Terms {
    float all = 0, distinct = 0;
  };
  Terms terms(tensor::Part whole, tensor::Part left, tensor::Part right);

 private:
  static constexpr std::size_t parts = 2U << unsigned{tensor::max_ports};

  SpinContext* context_;
  tensor::SetId tables_;
  std::array<std::vector<tensor::SumId>, parts> members_;
  std::vector<Terms> terms_ = std::vector<Terms>(parts * parts * parts);
};

/// The spins that a family's targets ask for.
class FamilySpins {
 public:
  /// Families share `known`.
  FamilySpins(Family const& family, SpinContext& context,
              std::map<tensor::SetId, SpinMembers>& known);

  SpinMembers& at(int vertex) { return *members_[vertex]; }

  /// The share of all combinations of these vertices' tables that a target has, on average.
  double density(std::uint16_t vertices);

 private:
  SpinContext* context_;
  std::vector<std::pair<double, tensor::SetId>> common_;  // sets of choices, with their targets
  std::vector<SpinMembers*> members_;
  std::unordered_map<std::uint16_t, double> densities_;
};
}  // namespace quarkloom::graph
