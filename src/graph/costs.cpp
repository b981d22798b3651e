#include "graph/costs.hpp"

namespace quarkloom::graph {
double cost_of(Dag const& dag) {
  double cost = 0;
  for (auto const& node : dag.nodes) {
    auto const [addends, products] = count_terms(dag, node);
    auto const [rows, columns, inner] = node.shape;
    double const product = 1.0 * rows * columns * inner +
                           cost_of_moving * (rows * inner + inner * columns + rows * columns);
    cost += frequency_of(node.scope) *
            (products * product + tensor::count_elements(node.layout) *
                                      (cost_of_storing * node.members + cost_of_adding * addends));
  }
  for (auto const& trace : dag.traces) {
    cost += frequency_of(dag.scope(trace)) * dag.couplings[trace.coupling]->pairs *
            (cost_of_tracing * dag.elements(trace.left) + cost_of_weighting);
  }
  return cost;
}
}  // namespace quarkloom::graph
