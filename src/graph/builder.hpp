// graph/builder.hpp: adds nodes to the DAG, and chooses their layouts so that few copies are
// needed.
#pragma once
#include <map>
#include <span>
#include <vector>

#include "graph/dag.hpp"
#include "graph/savings.hpp"
#include "graph/view.hpp"
#include "tensor/interner.hpp"

namespace quarkloom::graph {
/// The coupling's weights multiply the views as they stand. A sum has no `right`.
struct ViewTerm {
  View left, right;
  CouplingId coupling = 0;
};

class Builder {
 public:
  Builder(Dag& dag, tensor::Catalog const& catalog, Savings savings);

  /// An input has one node, so all calls for it must agree.
  [[nodiscard]] NodeId input(int input, std::uint16_t blocks, tensor::Layout const& layout);

  /// The terms have the same indices, in any order.
  [[nodiscard]] View sum(std::span<ViewTerm const> terms, std::uint32_t members);

  /// Sums each term's product over its common indices. One operand of each is antisymmetric in
  /// `pair`, unless that is empty. The result has the `wanted` axes if that costs nothing.
  [[nodiscard]] View product(std::span<ViewTerm const> terms, std::uint32_t members, Edges pair,
                             Axes const* wanted);

  /// The same where all indices are common.
  [[nodiscard]] WeightedTrace trace(ViewTerm const& term, CouplingId weights, std::uint32_t size);

  [[nodiscard]] CouplingId add(std::vector<Coupling::Entry> entries) {
    return dag_->add(std::move(entries));
  }
  /// With left and right exchanged, or with conjugate weights.
  [[nodiscard]] CouplingId turned(CouplingId id, bool swapped, bool conjugate);

 private:
  struct Copy;
  struct Reading;
  struct Arrangement;

  [[nodiscard]] Copy copy_for(View const& view, Axes const& axes, bool conjugate) const;
  [[nodiscard]] double cost_of(Copy const& copy) const;
  [[nodiscard]] std::vector<Addend> addends_of(View const& view, Axes const& axes,
                                               Copy const& copy);
  View stored_as(View const& view, Axes const& axes, bool conjugate);
  [[nodiscard]] Reading best_reading(View const& view, Axes const& rows, Axes const& columns,
                                     bool conjugate) const;
  [[nodiscard]] Arrangement best_arrangement(std::span<ViewTerm const> terms, std::uint32_t members,
                                             Edges pair, Axes const* wanted) const;
  [[nodiscard]] Edges antisymmetric_edges(View const& view) const;
  NodeId add(Node node);

  Dag* dag_;
  tensor::Catalog const* catalog_;
  Savings savings_;
  std::map<int, NodeId> inputs_;
  std::map<std::uint32_t, CouplingId> identities_;
  tensor::Interner copy_ids_, trace_ids_, turned_ids_;
  std::vector<NodeId> copies_;
  std::vector<CouplingId> turned_;
};
}  // namespace quarkloom::graph
