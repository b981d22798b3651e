#include "graph/fusion.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "graph/costs.hpp"
#include "tensor/sum.hpp"

namespace quarkloom::graph {
namespace {
using tensor::conjugate_if;

class Fuser {
 public:
  explicit Fuser(Dag& dag) : dag_(&dag), users_(dag.nodes.size(), nobody) {
    auto const use = [&](NodeId operand, NodeId user) {
      users_[operand] = users_[operand] == nobody || users_[operand] == user ? user : several;
    };
    for (NodeId id = 0; id < dag.nodes.size(); ++id)
      for_each_operand(dag.nodes[id], [&](NodeId operand) { use(operand, id); });
    for (auto const& trace : dag.traces) users_[trace.left] = users_[trace.right] = several;
  }

  void fuse_into(NodeId id) {
    std::vector<NodeId> inners;
    for (auto const& addend : dag_->nodes[id].addends) {
      if (may_fuse(addend.operand, id)) inners.push_back(addend.operand);
    }
    std::ranges::sort(inners);
    inners.erase(std::unique(inners.begin(), inners.end()), inners.end());
    for (NodeId const inner : inners) {
      auto addends = with_addends_of(inner, dag_->nodes[id]);
      auto const cost = [&](NodeId node, std::vector<Addend> const& list) {
        return cost_of(*dag_, dag_->nodes[node].layout, list);
      };
      double const apart = cost(id, dag_->nodes[id].addends) +
                           cost(inner, dag_->nodes[inner].addends) +
                           cost_of_storing * dag_->elements(inner) * dag_->nodes[inner].members;
      if (cost(id, addends) <= apart) dag_->nodes[id].addends = std::move(addends);
    }
  }

 private:
  static constexpr NodeId nobody = UINT32_MAX;
  static constexpr NodeId several = nobody - 1;

  /// A packed node stands for more than its addends say: for their mirror images too.
  [[nodiscard]] bool may_fuse(NodeId inner, NodeId outer) const {
    Node const& node = dag_->nodes[inner];
    return users_[inner] == outer && !node.addends.empty() && node.layout.packed < 0 &&
           node.scope == dag_->nodes[outer].scope;
  }

  CouplingId composed(CouplingId outer, CouplingId inner, bool conjugate) {
    auto const [at, is_new] = composed_.try_emplace({outer, inner, conjugate});
    if (!is_new) return at->second;
    auto made = dag_->entries(inner);
    std::ranges::stable_sort(made, {}, &Coupling::Entry::result);
    std::vector<Coupling::Entry> entries;
    for (auto const& use : dag_->entries(outer)) {
      for (auto const& entry :
           std::ranges::equal_range(made, use.left, {}, &Coupling::Entry::result))
        entries.push_back(
            {use.result, entry.left, 0, use.weight * conjugate_if(conjugate, entry.weight)});
    }
    merge_entries(entries);
    return at->second = dag_->add(std::move(entries));
  }

  std::vector<Addend> with_addends_of(NodeId inner, Node const& node) {
    std::vector<Addend> addends;
    for (auto const& outer : node.addends) {
      if (outer.operand != inner) {
        addends.push_back(outer);
        continue;
      }
      bool const conjugate = outer.reordering.conjugate;
      for (Addend addend : dag_->nodes[inner].addends) {
        addend.coefficient = outer.coefficient * conjugate_if(conjugate, addend.coefficient);
        addend.coupling = composed(outer.coupling, addend.coupling, conjugate);
        addend.reordering.conjugate = addend.reordering.conjugate != conjugate;
        auto const own = addend.reordering.axes;
        for (int axis = 0; axis < node.layout.rank; ++axis)
          addend.reordering.axes.at(axis) = own.at(outer.reordering.axes.at(axis));
        addends.push_back(addend);
      }
    }
    return addends;
  }

  Dag* dag_;
  std::vector<NodeId> users_;  // of each node, if it has just one
  std::map<std::tuple<CouplingId, CouplingId, bool>, CouplingId> composed_;
};

void remove_unused(Dag& dag) {
  auto const is_used = nodes_in_use(dag);
  std::vector<NodeId> ids(dag.nodes.size());
  NodeId count = 0;
  for (NodeId id = 0; id < dag.nodes.size(); ++id) {
    if (!is_used[id]) continue;
    Node node = std::move(dag.nodes[id]);
    for (auto& addend : node.addends) addend.operand = ids[addend.operand];
    for (auto& product : node.products) {
      product.left = ids[product.left];
      product.right = ids[product.right];
    }
    dag.nodes[ids[id] = count++] = std::move(node);
  }
  dag.nodes.resize(count);
  for (auto& trace : dag.traces) {
    trace.left = ids[trace.left];
    trace.right = ids[trace.right];
  }
}
}  // namespace

void fuse_combinations(Dag& dag) {
  Fuser fuser(dag);
  for (NodeId id = 0; id < dag.nodes.size(); ++id) fuser.fuse_into(id);
  remove_unused(dag);
}
}  // namespace quarkloom::graph
