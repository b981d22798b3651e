#include "schedule/items.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

namespace quarkloom::schedule {
namespace {
// The sum over one spin index stays one step. Longer sums are cut, so that their operands need not
// all be alive at once.
constexpr std::size_t terms_per_member = 4;

// A factor with fewer rows or columns than this, over all its members, cannot repay reading the
// other.
constexpr std::size_t least_width = 256;

/// A node of the planner has products or addends, and not both.
struct Term {
  graph::CouplingId coupling;
  NodeId left, right;
};

std::size_t terms_of(graph::Node const& node) { return node.products.size() + node.addends.size(); }

Term term_of(graph::Node const& node, std::size_t k) {
  if (node.products.empty())
    return {node.addends[k].coupling, node.addends[k].operand, node.addends[k].operand};
  return {node.products[k].coupling, node.products[k].left, node.products[k].right};
}

std::size_t term_bytes(graph::Dag const& dag, Term const& term) {
  return bytes_of(dag, term.left) + (term.right == term.left ? 0 : bytes_of(dag, term.right));
}

/// The result and, if the sum may be cut, the part before it.
std::size_t result_bytes(graph::Dag const& dag, NodeId id) {
  return (terms_of(dag.nodes[id]) > 1 ? 2 : 1) * bytes_of(dag, id);
}

/// Where each of a node's items ends.
std::vector<std::uint32_t> cut_terms(graph::Dag const& dag, NodeId id, std::size_t step_bytes) {
  auto const& node = dag.nodes[id];
  std::vector<std::uint32_t> ends;
  std::size_t entries = 0;
  std::size_t bytes = result_bytes(dag, id);
  for (std::uint32_t k = 0; k < terms_of(node); ++k) {
    Term const term = term_of(node, k);
    if (k > 0 && (entries >= terms_per_member * node.members ||
                  bytes + term_bytes(dag, term) > step_bytes)) {
      ends.push_back(k);
      entries = 0;
      bytes = result_bytes(dag, id);
    }
    entries += dag.entries(term.coupling).size();
    bytes += term_bytes(dag, term);
  }
  ends.push_back(Item::all);
  return ends;
}

/// Gathers small products of one large factor with several narrow ones, such as those of a dressed
/// baryon with the source baryon of each momentum. Together they are one wide product.
class ProductGroups {
 public:
  ProductGroups(graph::Dag const& dag, std::size_t step_bytes)
      : dag_(&dag), step_bytes_(step_bytes) {
    for (auto const& node : dag.nodes) {
      int depth = 0;
      for_each_operand(node,
                       [&](NodeId operand) { depth = std::max(depth, depths_[operand] + 1); });
      depths_.push_back(depth);
    }
  }

  /// The first node of the group that takes this one.
  NodeId join(NodeId id) {
    auto const& node = dag_->nodes[id];
    std::array<std::vector<NodeId>, 2> sides;
    for (auto const& product : node.products) {
      sides[0].push_back(product.left);
      sides[1].push_back(product.right);
    }
    std::array<std::size_t, 2> bytes{};
    for (std::size_t side = 0; side < 2; ++side) {
      std::ranges::sort(sides.at(side));
      sides.at(side).erase(std::unique(sides.at(side).begin(), sides.at(side).end()),
                           sides.at(side).end());
      for (NodeId const operand : sides.at(side)) bytes.at(side) += bytes_of(*dag_, operand);
    }
    std::size_t const large = bytes[0] >= bytes[1] ? 0 : 1;
    if (2 * bytes_of(*dag_, id) > bytes.at(large)) return id;
    std::size_t const width = bytes.at(1 - large) / sizeof(Complex) / node.shape.inner;
    // Nodes of one depth do not depend on each other.
    Group& group = groups_[{depths_[id], node.scope, node.shape, std::move(sides.at(large))}];
    std::size_t const own = bytes_of(*dag_, id) + bytes.at(1 - large);
    if (group.width == 0 || group.width >= 2 * least_width || width >= least_width ||
        group.bytes + own > step_bytes_)
      group = {id, 0, bytes.at(large)};
    group.width += width;
    group.bytes += own;
    return group.first;
  }

 private:
  struct Group {
    NodeId first = 0;
    std::size_t width = 0, bytes = 0;
  };

  graph::Dag const* dag_;
  std::size_t step_bytes_;
  std::vector<int> depths_;
  std::map<std::tuple<int, tensor::Scope, tensor::ProductShape, std::vector<NodeId>>, Group>
      groups_;
};
}  // namespace

void Lists::push_back(std::span<std::uint32_t const> list) {
  values_.insert(values_.end(), list.begin(), list.end());
  starts_.push_back(values_.size());
}

Lists Lists::inverse(std::size_t count) const {
  Lists result;
  result.starts_.assign(count + 1, 0);
  for (auto const value : values_) ++result.starts_[value + 1];
  std::partial_sum(result.starts_.begin(), result.starts_.end(), result.starts_.begin());
  result.values_.resize(values_.size());
  auto next = result.starts_;
  for (std::uint32_t list = 0; list + 1 < starts_.size(); ++list) {
    for (auto const value : (*this)[list]) result.values_[next[value]++] = list;
  }
  return result;
}

Items::Items(graph::Dag const& dag, TraceTables const& tables, std::size_t step_bytes)
    : hoisted(dag.nodes.size()) {
  auto const is_used = nodes_in_use(dag);
  ProductGroups finder(dag, step_bytes);
  std::vector<std::vector<NodeId>> groups(dag.nodes.size());  // by their first nodes
  for (NodeId id = 0; id < dag.nodes.size(); ++id) {
    auto const& node = dag.nodes[id];
    bytes.push_back(bytes_of(dag, id));
    scopes.push_back(node.scope);
    if (node.is_input() || !is_used[id]) continue;
    bool const may_join = !node.products.empty() && cut_terms(dag, id, step_bytes).size() == 1;
    groups[may_join ? finder.join(id) : id].push_back(id);
  }
  std::vector<NodeId> nodes;
  auto const add = [&](Item const& item, std::span<NodeId const> made) {
    for (NodeId const id : made) {
      auto const end = std::min<std::size_t>(item.end_term, terms_of(dag.nodes[id]));
      for (std::size_t k = item.first_term; k < end; ++k)
        nodes.insert(nodes.end(),
                     {term_of(dag.nodes[id], k).left, term_of(dag.nodes[id], k).right});
    }
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    for (NodeId const node : nodes) hoisted[node] = hoisted[node] || scopes[node] != item.scope;
    all.push_back(item);
    operands.push_back(nodes);
    results.push_back(made);
    nodes.clear();
  };
  for (auto const& group : groups) {
    if (group.empty()) continue;
    for (std::uint32_t first = 0; auto const end : cut_terms(dag, group.front(), step_bytes))
      add({false, scopes[group.front()], 0, std::exchange(first, end), end}, group);
  }
  for (std::uint32_t id = 0; id < tables.all.size(); ++id) {
    auto const& [lefts, rights] = tables.all[id].nodes;
    nodes = lefts;
    nodes.insert(nodes.end(), rights.begin(), rights.end());
    add({true, scopes[lefts.front()] | scopes[rights.front()], id}, {});
  }
  users = operands.inverse(dag.nodes.size());
  makers = results.inverse(dag.nodes.size());
}

std::size_t least_step_bytes(graph::Dag const& dag) {
  std::size_t most = 0;
  for (NodeId id = 0; id < dag.nodes.size(); ++id) {
    std::size_t operands = 0;
    for (std::size_t k = 0; k < terms_of(dag.nodes[id]); ++k)
      operands = std::max(operands, term_bytes(dag, term_of(dag.nodes[id], k)));
    most = std::max(most, result_bytes(dag, id) + operands);
  }
  for (auto const& trace : dag.traces)
    most = std::max(most, bytes_of(dag, trace.left) + bytes_of(dag, trace.right));
  return most;
}
}  // namespace quarkloom::schedule
