#include "graph/noises/pruning.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include "tensor/interner.hpp"

namespace quarkloom::graph {
namespace {
class MemberPruner {
 public:
  explicit MemberPruner(Dag& dag) : dag_(&dag), used_(dag.nodes.size(), set_of({})) {}

  void run() {
    for (auto const& trace : dag_->traces) use(trace.coupling, all, {trace.left, trace.right});
    for (NodeId id = dag_->nodes.size(); id-- > 0;) {
      auto const& node = dag_->nodes[id];
      if (node.is_input()) used_[id] = all;
      for (auto const& addend : node.addends) use(addend.coupling, used_[id], {addend.operand});
      for (auto const& product : node.products)
        use(product.coupling, used_[id], {product.left, product.right});
    }
    old_ = std::exchange(dag_->couplings, {});
    for (NodeId id = 0; id < dag_->nodes.size(); ++id) renumber(dag_->nodes[id], used_[id]);
    for (auto& trace : dag_->traces) {
      trace.coupling = pruned(trace.coupling, {all, used_[trace.left], used_[trace.right]});
      trace.weights = pruned(trace.weights, {all, all, all});
    }
  }

 private:
  using SetId = std::uint32_t;
  static constexpr SetId all = UINT32_MAX;

  SetId set_of(std::vector<std::uint32_t> members) {
    std::ranges::sort(members);
    members.erase(std::unique(members.begin(), members.end()), members.end());
    return sets_.intern(members).id;
  }

  [[nodiscard]] bool holds(SetId set, std::uint32_t member) const {
    return set == all || std::ranges::binary_search(sets_[set], member);
  }

  [[nodiscard]] std::uint32_t place_in(SetId set, std::uint32_t member) const {
    return set == all ? member : std::ranges::lower_bound(sets_[set], member) - sets_[set].begin();
  }

  void use(CouplingId coupling, SetId results, std::initializer_list<NodeId> operands) {
    auto const [needs, is_new] = needs_.try_emplace({coupling, results});
    if (is_new) {
      std::array<std::vector<std::uint32_t>, 2> members;
      for (auto const& entry : dag_->entries(coupling)) {
        if (!holds(results, entry.result)) continue;
        members[0].push_back(entry.left);
        members[1].push_back(entry.right);
      }
      needs->second = {set_of(members[0]), set_of(members[1])};
    }
    for (std::size_t side = 0; NodeId const operand : operands) {
      SetId const added = needs->second.at(side++);
      auto const [both, is_first] = unions_.try_emplace({used_[operand], added});
      if (is_first) {
        std::vector<std::uint32_t> members;
        std::ranges::set_union(sets_[used_[operand]], sets_[added], std::back_inserter(members));
        both->second = sets_.intern(members).id;
      }
      used_[operand] = both->second;
    }
  }

  /// For these sets of the result and of the two operands.
  CouplingId pruned(CouplingId coupling, std::array<SetId, 3> sets) {
    auto const [at, is_new] = couplings_.try_emplace({coupling, sets});
    if (!is_new) return at->second;
    std::vector<Coupling::Entry> entries;
    for (auto const& [result, left, right, weight] : old_[coupling]->entries) {
      if (holds(sets[0], result))
        entries.push_back(
            {place_in(sets[0], result), place_in(sets[1], left), place_in(sets[2], right), weight});
    }
    return at->second = dag_->add(std::move(entries));
  }

  void renumber(Node& node, SetId used) {
    if (used != all) node.members = sets_[used].size();
    for (auto& addend : node.addends)
      addend.coupling = pruned(addend.coupling, {used, used_[addend.operand], all});
    for (auto& product : node.products)
      product.coupling =
          pruned(product.coupling, {used, used_[product.left], used_[product.right]});
    auto const is_empty = [&](auto const& term) { return dag_->entries(term.coupling).empty(); };
    std::erase_if(node.addends, is_empty);
    std::erase_if(node.products, is_empty);
  }

  Dag* dag_;
  tensor::Interner sets_;
  std::vector<SetId> used_;  // of each node
  std::vector<std::shared_ptr<Coupling const>> old_;
  std::map<std::pair<CouplingId, SetId>, std::array<SetId, 2>> needs_;
  std::map<std::pair<SetId, SetId>, SetId> unions_;
  std::map<std::pair<CouplingId, std::array<SetId, 3>>, CouplingId> couplings_;
};
}  // namespace

void prune_members(Dag& dag) { MemberPruner(dag).run(); }
}  // namespace quarkloom::graph
