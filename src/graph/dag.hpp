// graph/dag.hpp: all the arithmetic of one time pair.
//
// A node is a table of dense tensors, its members, which have one shape and differ in their spins.
// A quark line is a table of up to 16 matrices. Nodes that differ in their momenta alone are made
// alike, and share the Coupling that says how.
#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/complex.hpp"
#include "graph/projection.hpp"
#include "tensor/catalog.hpp"
#include "tensor/steps.hpp"

namespace quarkloom::graph {
using NodeId = std::uint32_t;
using CouplingId = std::uint32_t;

/// Which members of the operands go into which of the result: result += weight * left * right.
struct Coupling {
  struct Entry {
    std::uint32_t result = 0, left = 0, right = 0;  // `right` is 0 for a single operand
    Complex weight;
  };

  std::vector<Entry> entries;
  std::size_t pairs = 0;  // distinct ones of left and right
  std::size_t lefts = 0;  // one more than the highest
};

struct Addend {
  Complex coefficient;
  NodeId operand = 0;
  CouplingId coupling = 0;
  tensor::Reordering reordering;
};

struct Product {
  Complex coefficient;
  NodeId left = 0, right = 0;
  CouplingId coupling = 0;
  tensor::Access left_access{}, right_access{};
};

/// Blocks of an input, or else the sum of its addends and products. A node with products has no
/// addend but, at most, an earlier part of the same sum.
struct Node {
  tensor::Layout layout;  // of each member
  std::uint32_t members = 1;
  tensor::Scope scope = tensor::Scope::pair;
  std::uint8_t antisymmetric_axes = 0;  // a bit each
  std::int8_t row_rank = 0;             // the leading axes, which the left factors provide
  int input = -1;                       // index into the catalog
  std::uint16_t blocks = 0;             // its members: of a line, bit 4 * spin 0 + spin 1
  int tile = 0;                         // row-major over the axes of the block
  tensor::ProductShape shape;           // of every product
  std::vector<Addend> addends;
  std::vector<Product> products;

  [[nodiscard]] bool is_input() const { return input >= 0; }
};

/// A table of numbers from two nodes of one layout. The product of two members is the sum over all
/// their elements. `coupling` adds such products into a list of zeros. The entries of `weights`
/// then work within that list, in order, and its first `size` numbers are the result.
struct Trace {
  NodeId left = 0, right = 0;
  CouplingId coupling = 0, weights = 0;
  std::uint32_t size = 0;
  bool conjugate_left = false, conjugate_right = false;
};

struct WeightedTrace {
  Complex coefficient;
  std::uint32_t trace = 0;
};

/// A connected network with one sum of labels, for each choice of spins that is needed.
struct Value {
  std::uint32_t size = 0;
  std::vector<WeightedTrace> traces;  // of that size
};

struct Dag {
  std::vector<Node> nodes;  // operands come before their users
  std::vector<Trace> traces;
  std::vector<Value> values;
  // Copies of a DAG share these.
  std::vector<std::shared_ptr<Coupling const>> couplings;
  std::shared_ptr<Projection const> projection;

  std::vector<tensor::Layout> inputs;  // of their whole blocks
  std::size_t tiles = 1;               // the most along any axis; they are padded with zeros
  bool has_trace_tables = true;        // see Savings

  /// Of one member.
  [[nodiscard]] std::size_t elements(NodeId id) const {
    return tensor::count_elements(nodes[id].layout);
  }
  [[nodiscard]] tensor::Scope scope(Trace const& trace) const {
    return nodes[trace.left].scope | nodes[trace.right].scope;
  }
  [[nodiscard]] std::vector<Coupling::Entry> const& entries(CouplingId id) const {
    return couplings[id]->entries;
  }

  CouplingId add(std::vector<Coupling::Entry> entries);
};

/// Adds up the weights of equal members, and drops those that cancel.
void merge_entries(std::vector<Coupling::Entry>& entries);

/// Whether a trace depends on each node.
[[nodiscard]] std::vector<bool> nodes_in_use(Dag const& dag);

/// A copy to which a new set of nodes, traces and values can be added.
[[nodiscard]] Dag without_steps(Dag const& dag);

/// The values once each trace k has become the sum of those from `firsts[k]` to `firsts[k + 1]`.
[[nodiscard]] std::vector<Value> with_split_traces(std::vector<Value> const& values,
                                                   std::span<std::uint32_t const> firsts);

/// Each member of a result from the same one of an operand.
[[nodiscard]] std::vector<Coupling::Entry> identity_coupling(std::uint32_t members);

template <class Visit>
void for_each_operand(Node const& node, Visit visit) {
  for (auto const& addend : node.addends) visit(addend.operand);
  for (auto const& product : node.products) {
    visit(product.left);
    visit(product.right);
  }
}

/// Of a node's members, over all its terms.
struct TermCounts {
  std::size_t addends = 0, products = 0;
};
[[nodiscard]] TermCounts count_terms(Dag const& dag, Node const& node);

/// Complex multiply-adds. A mere copy has none, nor has carrying a partial sum forward.
[[nodiscard]] double multiply_adds(Dag const& dag, NodeId id);

/// Complex multiply-adds, by how often they are done.
struct Work {
  double per_source = 0, per_sink = 0, per_pair = 0;

  void add(tensor::Scope scope, double count);
  [[nodiscard]] double total() const { return per_source + per_sink + per_pair; }
};
[[nodiscard]] Work count_work(Dag const& dag);
}  // namespace quarkloom::graph
