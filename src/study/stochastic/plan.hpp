// study/stochastic/plan.hpp: the plan of a study with stochastic lines.
#pragma once
#include "graph/dag.hpp"
#include "study/study.hpp"

namespace quarkloom::study {
/// For these matrices of the expansion: in the dilution space, in the mixed one, or with each
/// noise's lines multiplied out, whichever is cheapest. The first needs that no line is exact.
/// Throws as graph::plan().
[[nodiscard]] graph::Dag plan_with_noises(Study const& study,
                                          std::vector<tensor::Matrix> const& matrices,
                                          Lattice const& lattice, graph::Savings savings);
}  // namespace quarkloom::study
