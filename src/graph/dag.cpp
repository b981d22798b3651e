#include "graph/dag.hpp"

#include <algorithm>
#include <tuple>

#include "tensor/sum.hpp"

namespace quarkloom::graph {
CouplingId Dag::add(std::vector<Coupling::Entry> entries) {
  std::vector<std::uint64_t> pairs;
  pairs.reserve(entries.size());
  for (auto const& entry : entries) pairs.push_back(std::uint64_t{entry.left} << 32U | entry.right);
  std::ranges::sort(pairs);
  std::size_t const lefts = pairs.empty() ? 0 : 1 + (pairs.back() >> 32U);
  std::size_t const distinct = std::unique(pairs.begin(), pairs.end()) - pairs.begin();
  couplings.push_back(std::make_shared<Coupling>(Coupling{std::move(entries), distinct, lefts}));
  return couplings.size() - 1;
}

void merge_entries(std::vector<Coupling::Entry>& entries) {
  auto const key = [](auto const& entry) {
    return std::tie(entry.result, entry.left, entry.right);
  };
  std::ranges::stable_sort(entries, {}, key);
  std::size_t kept = 0;
  for (std::size_t k = 0; k < entries.size();) {
    auto entry = entries[k];
    tensor::Tally tally;
    for (; k < entries.size() && key(entries[k]) == key(entry); ++k) tally.add(entries[k].weight);
    entry.weight = tally.total();
    if (!tally.cancels()) entries[kept++] = entry;
  }
  entries.resize(kept);
}

std::vector<bool> nodes_in_use(Dag const& dag) {
  std::vector<bool> is_used(dag.nodes.size());
  for (auto const& trace : dag.traces) is_used[trace.left] = is_used[trace.right] = true;
  for (NodeId id = dag.nodes.size(); id-- > 0;) {
    if (is_used[id])
      for_each_operand(dag.nodes[id], [&](NodeId operand) { is_used[operand] = true; });
  }
  return is_used;
}

Dag without_steps(Dag const& dag) {
  return {{}, {}, {}, dag.couplings, dag.projection, dag.inputs, dag.tiles, dag.has_trace_tables};
}

std::vector<Value> with_split_traces(std::vector<Value> const& values,
                                     std::span<std::uint32_t const> firsts) {
  std::vector<Value> split;
  for (auto const& [size, traces] : values) {
    Value& value = split.emplace_back(Value{size});
    for (auto const& [coefficient, trace] : traces) {
      for (auto id = firsts[trace]; id < firsts[trace + 1]; ++id)
        value.traces.push_back({coefficient, id});
    }
  }
  return split;
}

std::vector<Coupling::Entry> identity_coupling(std::uint32_t members) {
  std::vector<Coupling::Entry> entries;
  entries.reserve(members);
  for (std::uint32_t k = 0; k < members; ++k) entries.push_back({k, k, 0, 1});
  return entries;
}

TermCounts count_terms(Dag const& dag, Node const& node) {
  TermCounts counts;
  for (auto const& addend : node.addends) counts.addends += dag.entries(addend.coupling).size();
  for (auto const& product : node.products) counts.products += dag.entries(product.coupling).size();
  return counts;
}

double multiply_adds(Dag const& dag, NodeId id) {
  Node const& node = dag.nodes[id];
  auto const [addends, products] = count_terms(dag, node);
  double const sums = addends > node.members ? 1.0 * addends : 0;
  return dag.elements(id) * (sums + 1.0 * products * node.shape.inner);
}

void Work::add(tensor::Scope scope, double count) {
  if (scope == tensor::Scope::source) per_source += count;
  if (scope == tensor::Scope::sink) per_sink += count;
  if (scope >= tensor::Scope::pair) per_pair += count;
}

Work count_work(Dag const& dag) {
  Work work;
  for (NodeId id = 0; id < dag.nodes.size(); ++id) {
    work.add(dag.nodes[id].scope, multiply_adds(dag, id));
  }
  for (auto const& trace : dag.traces) {
    work.add(dag.scope(trace),
             1.0 * dag.couplings[trace.coupling]->pairs * dag.elements(trace.left));
  }
  return work;
}
}  // namespace quarkloom::graph
