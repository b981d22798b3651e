#include "study/stochastic/plan.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "graph/costs.hpp"
#include "graph/plan.hpp"
#include "study/stochastic/input_nodes.hpp"

namespace quarkloom::study {
namespace {
using Space = graph::Savings::Space;

// Beyond this many diagrams, only the plan that is likely to win is made.
constexpr std::size_t diagrams_of_a_quick_plan = 20'000;

// Of the couplings. A plan that has a rival is given up beyond these: about 3 s and 20 s.
constexpr double entries_of_a_quick_plan = 4e6;
constexpr double entries_of_a_long_plan = 3e7;

// In multiply-adds: finding the factors of one product, which matters for blocks this small.
constexpr double cost_of_a_product = 1000;
constexpr std::uint32_t least_width_of_a_block = 12;

double cost_with_blocks(graph::Dag const& dag) {
  double cost = cost_of(dag);
  for (auto const& node : dag.nodes)
    cost += cost_of_a_product * graph::frequency_of(node.scope) * count_terms(dag, node).products;
  return cost;
}

/// Mesons whose spin blocks are wide enough. Baryons have too many blocks.
bool suits_mixed_space(Study const& study, Lattice const& lattice) {
  return std::ranges::all_of(study.elementals(), [](auto const& each) { return each.rank == 2; }) &&
         std::ranges::all_of(study.pools(), [&](auto const& pool) {
           auto const& shape = lattice.solutions.at(pool.first);
           return shape.spin_projectors == physics::spins && shape.width >= least_width_of_a_block;
         });
}

class NoisePlanner {
 public:
  NoisePlanner(Study const& study, std::vector<tensor::Matrix> const& matrices,
               Lattice const& lattice, graph::Savings savings)
      : study_(&study), matrices_(&matrices), lattice_(&lattice), savings_(savings) {}

  [[nodiscard]] graph::Dag in(Space space, double most_entries) const {
    auto const& expansion = study_->expansion();
    if (space == Space::vectors)
      return over_noises(expansion.expressions, space, MultipliedLines(*study_, *lattice_),
                         most_entries);
    if (space == Space::mixed) {
      auto const mixed = in_mixed_space(expansion, lattice_->solutions);
      return over_noises(mixed.expressions, space, MixedNodes(*study_, *lattice_, mixed),
                         most_entries);
    }
    auto const functions = in_dilution_space(expansion);
    return over_noises(functions.expressions, space, FunctionNodes(*study_, *lattice_, functions),
                       most_entries);
  }

 private:
  [[nodiscard]] graph::Dag over_noises(tensor::Expressions networks, Space space,
                                       graph::NoisyInputs&& inputs, double most_entries) const {
    std::vector<graph::NoisePool> pools;
    std::vector<std::size_t> extents(1 + 2 * physics::most_pools, lattice_->geometry.vectors);
    std::vector<int> noises(extents.size());
    for (auto const& pool : study_->deck().pools) {
      std::size_t const index = pools.size();
      auto const& shape = lattice_->solutions.at(index);
      pools.push_back(
          {static_cast<int>(pool.noises.size()), space == Space::mixed ? physics::spins : 1});
      extents[1 + index] =
          pool.noises.size() * (space == Space::mixed ? shape.width : shape.columns());
      noises[1 + index] = pools.back().noises;
      extents[1 + physics::most_pools + index] = shape.columns();
    }
    if (space == Space::vectors) noises.clear();
    networks.matrices = *matrices_;
    return graph::over_noises(graph::plan(networks, extents, savings_, noises), pools, inputs,
                              most_entries);
  }

  Study const* study_;
  std::vector<tensor::Matrix> const* matrices_;
  Lattice const* lattice_;
  graph::Savings savings_;
};
}  // namespace

graph::Dag plan_with_noises(Study const& study, std::vector<tensor::Matrix> const& matrices,
                            Lattice const& lattice, graph::Savings savings) {
  constexpr double no_limit = std::numeric_limits<double>::infinity();
  auto const plan_in = [&](Space space, double most_entries) {
    return NoisePlanner(study, matrices, lattice, savings).in(space, most_entries);
  };
  if (savings.space != Space::cheapest) return plan_in(savings.space, no_limit);

  graph::Dag best;
  double least = no_limit;
  Space chosen = Space::cheapest;
  // Only the last resort may fail.
  auto const attempt = [&](Space space, double most_entries) {
    try {
      auto dag = plan_in(space, most_entries);
      if (double const cost = cost_with_blocks(dag); cost < least) {
        least = cost;
        best = std::move(dag);
        chosen = space;
      }
    } catch (graph::SizeError const&) {
      if (most_entries == no_limit) throw;
    }
  };
  bool const is_quick = study.diagrams() <= diagrams_of_a_quick_plan;
  bool const has_exact_lines = !study.quarks_with_lines().empty();
  auto const columns =
      std::ranges::max(lattice.solutions, {}, &physics::SolutionShape::columns).columns();
  if (is_quick || suits_mixed_space(study, lattice))
    attempt(Space::mixed, is_quick ? entries_of_a_quick_plan : entries_of_a_long_plan);
  if (!has_exact_lines && (is_quick || least == no_limit))
    attempt(Space::dilution, least < no_limit ? entries_of_a_quick_plan : no_limit);
  if (has_exact_lines || is_quick || std::cmp_less_equal(lattice.geometry.vectors, columns))
    attempt(Space::vectors, least < no_limit ? entries_of_a_quick_plan : no_limit);
  // Only where lines have a low rank does the best order depend on the length of a sum.
  if (is_quick && chosen == Space::mixed && std::exchange(savings.joint_sums, false))
    attempt(Space::mixed, entries_of_a_quick_plan);
  return best;
}
}  // namespace quarkloom::study
