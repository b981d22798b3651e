#include "graph/costs.hpp"

namespace quarkloom::graph {
double cost_of(Dag const& dag, tensor::Layout const& layout, std::span<Addend const> addends) {
  double cost = 0;
  for (auto const& addend : addends) {
    bool const keeps_rows = addend.reordering.axes.at(layout.rank - 1) == layout.rank - 1;
    cost +=
        (keeps_rows ? cost_of_adding : cost_of_transposing) * dag.entries(addend.coupling).size();
  }
  return cost * tensor::count_elements(layout);
}

double cost_of(Dag const& dag) {
  double cost = 0;
  for (auto const& node : dag.nodes) {
    auto const [rows, columns, inner] = node.shape;
    double const product = 1.0 * rows * columns * inner +
                           cost_of_moving * (rows * inner + inner * columns + rows * columns);
    cost += frequency_of(node.scope) *
            (count_terms(dag, node).products * product + cost_of(dag, node.layout, node.addends) +
             cost_of_storing * node.members * tensor::count_elements(node.layout));
  }
  for (auto const& trace : dag.traces) {
    cost += frequency_of(dag.scope(trace)) * dag.couplings[trace.coupling]->pairs *
            (cost_of_tracing * dag.elements(trace.left) + cost_of_weighting);
  }
  return cost;
}
}  // namespace quarkloom::graph
