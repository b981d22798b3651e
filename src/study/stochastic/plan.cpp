#include "study/stochastic/plan.hpp"

#include <algorithm>

#include "graph/costs.hpp"
#include "graph/plan.hpp"
#include "study/stochastic/input_nodes.hpp"

namespace quarkloom::study {
namespace {
// Beyond this many diagrams, a second plan is made only if it is likely to win.
constexpr std::size_t diagrams_of_a_quick_plan = 20'000;

graph::Dag plan_over_noises(Study const& study, tensor::Expressions networks,
                            std::vector<tensor::Matrix> const& matrices,
                            std::vector<std::size_t> const& extents, graph::Savings savings,
                            graph::NoisyInputs&& inputs) {
  std::vector<int> noises;
  for (auto const& pool : study.deck().pools)
    noises.push_back(static_cast<int>(pool.noises.size()));
  networks.matrices = matrices;
  return graph::over_noises(graph::plan(networks, extents, savings), noises, inputs);
}
}  // namespace

graph::Dag plan_with_noises(Study const& study, std::vector<tensor::Matrix> const& matrices,
                            Lattice const& lattice, graph::Savings savings) {
  std::size_t const vectors = lattice.geometry.vectors;
  auto const multiplied_out = [&] {
    return plan_over_noises(study, study.expansion().expressions, matrices, {vectors}, savings,
                            MultipliedLines(study, lattice));
  };
  if (!study.quarks_with_lines().empty() || savings.space == graph::Savings::Space::vectors)
    return multiplied_out();

  auto const space = in_dilution_space(study.expansion());
  std::vector<std::size_t> extents(lattice.columns.begin(), lattice.columns.end());
  extents.insert(extents.end(), lattice.columns.begin(), lattice.columns.end());
  auto dag = plan_over_noises(study, space.expressions, matrices, extents, savings,
                              FunctionNodes(study, lattice, space));
  if (savings.space == graph::Savings::Space::dilution ||
      (study.diagrams() > diagrams_of_a_quick_plan && vectors > std::ranges::max(extents)))
    return dag;
  try {
    auto other = multiplied_out();
    return cost_of(other) < cost_of(dag) ? other : dag;
  } catch (graph::SizeError const&) {
    return dag;
  }
}
}  // namespace quarkloom::study
