// schedule/items.hpp: the DAG as units of work that can be put in order.
#pragma once
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/dag.hpp"
#include "schedule/trace_tables.hpp"

namespace quarkloom::schedule {
using graph::NodeId;
using ItemId = std::uint32_t;

/// Members start on cache lines.
[[nodiscard]] inline std::size_t member_bytes(tensor::Layout const& layout) {
  return (tensor::count_elements(layout) * sizeof(Complex) + 63) / 64 * 64;
}
[[nodiscard]] inline std::size_t member_stride(tensor::Layout const& layout) {
  return member_bytes(layout) / sizeof(Complex);
}
[[nodiscard]] inline std::size_t bytes_of(graph::Dag const& dag, NodeId node) {
  return dag.nodes[node].members * member_bytes(dag.nodes[node].layout);
}

/// A table of traces, some terms of a node, or several whole nodes that have a large operand in
/// common. The items of one node may be done in any order.
struct Item {
  static constexpr std::uint32_t all = UINT32_MAX;

  bool is_trace = false;
  tensor::Scope scope{};
  std::uint32_t table = 0;
  std::uint32_t first_term = 0, end_term = all;
};

/// Lists that are stored end to end.
class Lists {
 public:
  void push_back(std::span<std::uint32_t const> list);
  [[nodiscard]] std::span<std::uint32_t const> operator[](std::size_t k) const {
    return std::span(values_).subspan(starts_[k], starts_[k + 1] - starts_[k]);
  }
  /// For each value below `count`, the lists that hold it.
  [[nodiscard]] Lists inverse(std::size_t count) const;

 private:
  std::vector<std::uint32_t> values_;
  std::vector<std::size_t> starts_{0};
};

struct Items {
  /// Sums are cut so that no item needs more than `step_bytes` at once, if single terms allow it.
  /// Nodes that nothing uses get no item.
  Items(graph::Dag const& dag, TraceTables const& tables, std::size_t step_bytes);

  std::vector<Item> all;
  Lists operands;                  // distinct nodes, of each item
  Lists results;                   // nodes, of each item
  Lists users;                     // items, of each node
  Lists makers;                    // items, of each node
  std::vector<std::size_t> bytes;  // of each node
  std::vector<tensor::Scope> scopes;
  std::vector<bool> hoisted;  // whether a node is used outside its own scope
};

/// The least memory that the largest step can do with.
[[nodiscard]] std::size_t least_step_bytes(graph::Dag const& dag);
}  // namespace quarkloom::schedule
