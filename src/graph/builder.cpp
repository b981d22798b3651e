#include "graph/builder.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <utility>

namespace quarkloom::graph {
namespace {
using tensor::Access;
using tensor::bit;
using tensor::conjugate_if;
using tensor::has;

/// The members of `group` in the order that `model` has them, with `pair` packed if it is among
/// them.
Axes ordered_like(Axes const& model, Edges group, Edges pair) {
  Axes axes;
  for (auto const edge : model.all()) {
    if (!has(group, edge) || has(axes.set(), edge)) continue;
    axes.push_back(edge, model.extent_of(edge));
    if (!has(pair, edge)) continue;
    axes.layout.packed = static_cast<std::int8_t>(axes.layout.rank - 1);
    axes.push_back(std::countr_zero(pair & ~bit(edge)), model.extent_of(edge));
  }
  return axes;
}

/// The orders of a group that are worth trying.
std::vector<Axes> orders(Edges group, Edges pair, Axes const& model, Axes const* other) {
  std::vector<Axes> found{ordered_like(model, group, pair)};
  if (other != nullptr && ordered_like(*other, group, pair) != found[0]) {
    found.push_back(ordered_like(*other, group, pair));
  }
  return found;
}

Axes joined(Axes first, Axes const& second) {
  if (second.layout.packed >= 0) {
    first.layout.packed = static_cast<std::int8_t>(first.layout.rank + second.layout.packed);
  }
  for (auto const edge : second.all()) first.push_back(edge, second.extent_of(edge));
  return first;
}

tensor::Reordering reordering(Axes const& from, Axes const& to, bool conjugate) {
  tensor::Reordering result{{}, from.layout.packed, conjugate};
  for (int axis = 0; axis < to.layout.rank; ++axis)
    result.axes[axis] = from.axis_of(to.edges[axis]);
  return result;
}

/// Of the copy that a member would need, as Builder::cost_of() counts it.
double cost_of_mismatch(Axes const& axes, Axes const* wanted) {
  if (wanted == nullptr || *wanted == axes) return 0;
  return (wanted->all().back() == axes.all().back() ? 1.0 : 2.0) * count_elements(axes.layout);
}

std::uint8_t axes_among(Axes const& axes, Edges edges) {
  unsigned mask = 0;
  for (int axis = 0; axis < axes.layout.rank; ++axis) {
    if (has(edges, axes.edges[axis])) mask |= bit(axis);
  }
  return std::popcount(mask) > 1 ? mask : 0;
}

/// Each layout has at most one packed pair, and that decides which antisymmetry is kept.
std::uint8_t antisymmetric_axes(Axes const& axes, Edges antisymmetric) {
  unsigned const packed = axes.layout.packed < 0 ? 0 : 3 * bit(axes.layout.packed);
  unsigned const known = axes_among(axes, antisymmetric);
  return (known & packed) == packed ? known : packed;
}
}  // namespace

/// A node in another layout. Into a packed layout goes its antisymmetric part.
struct Builder::Copy {
  NodeId node = 0;
  std::uint32_t members = 0;
  tensor::Layout layout;
  tensor::Reordering reordering;
  double sign = 1;
  bool needed = false;

  [[nodiscard]] std::array<std::uint32_t, 4> key() const {
    auto const axes = std::bit_cast<std::array<std::uint32_t, 2>>(reordering.axes);
    return {node, axes[0], axes[1], 2U * (layout.packed + 1) + reordering.conjugate};
  }
};

struct Builder::Reading {
  Axes axes;
  bool conjugate = false;
  Access access = Access::plain;
  double cost = 0;
};

/// The stored result is [rows, columns]. Rows come from each pair's first view unless `swapped`.
struct Builder::Arrangement {
  Axes rows, inner, columns;
  bool swapped = false;
  bool conjugate = false;
};

Builder::Builder(Dag& dag, tensor::Catalog const& catalog, Savings savings)
    : dag_(&dag), catalog_(&catalog), savings_(savings) {
  dag.inputs.resize(catalog.inputs().size());
}

NodeId Builder::add(Node node) {
  if (!node.is_input()) {
    std::optional<tensor::Scope> scope;
    for_each_operand(node, [&](NodeId operand) {
      scope = scope.value_or(dag_->nodes[operand].scope) | dag_->nodes[operand].scope;
    });
    if (savings_.hoisting && scope) node.scope = *scope;
  }
  dag_->nodes.push_back(std::move(node));
  return dag_->nodes.size() - 1;
}

NodeId Builder::input(int input, std::uint16_t blocks, tensor::Layout const& layout) {
  auto const [at, is_new] = inputs_.try_emplace(input);
  if (!is_new) return at->second;
  auto const& properties = catalog_->inputs()[input];
  dag_->inputs[input] = layout;
  return at->second = add({.layout = layout,
                           .members = std::uint32_t(std::popcount(blocks)),
                           .scope = properties.scope,
                           .antisymmetric_axes = std::uint8_t(properties.antisymmetric_axes),
                           .input = input,
                           .blocks = blocks});
}

CouplingId Builder::turned(CouplingId id, bool swapped, bool conjugate) {
  if (!swapped && !conjugate) return id;
  auto const [number, is_new] = turned_ids_.intern(std::array{id, 2U * swapped + conjugate});
  if (is_new) {
    auto entries = dag_->entries(id);
    for (auto& entry : entries) {
      if (swapped) std::swap(entry.left, entry.right);
      entry.weight = conjugate_if(conjugate, entry.weight);
    }
    turned_.push_back(add(std::move(entries)));
  }
  return turned_[number];
}

Edges Builder::antisymmetric_edges(View const& view) const {
  Edges edges = 0;
  for (int axis = 0; axis < view.axes.layout.rank; ++axis) {
    if (has(dag_->nodes[view.node].antisymmetric_axes, axis)) edges |= bit(view.axes.edges[axis]);
  }
  return edges;
}

Builder::Copy Builder::copy_for(View const& view, Axes const& axes, bool conjugate) const {
  Copy copy{view.node, dag_->nodes[view.node].members, axes.layout,
            reordering(view.axes, axes, conjugate != view.conjugate)};
  if (view.unfolding != nullptr) {
    copy.members = view.unfolding->members;
    copy.needed = true;
    return copy;
  }
  auto const order = std::span(copy.reordering.axes).first(axes.layout.rank);
  // Antisymmetric axes change places for a sign.
  auto const antisymmetric = dag_->nodes[view.node].antisymmetric_axes;
  for (std::size_t a = 0; antisymmetric != 0 && a < order.size(); ++a) {
    for (std::size_t b = a + 1; b < order.size(); ++b) {
      if (has(antisymmetric, order[a]) && has(antisymmetric, order[b]) && order[b] < order[a]) {
        std::swap(order[a], order[b]);
        copy.sign = -copy.sign;
      }
    }
  }
  copy.needed = copy.reordering.conjugate || axes.layout != view.axes.layout ||
                !std::ranges::is_sorted(order);
  return copy;
}

double Builder::cost_of(Copy const& copy) const {
  if (!copy.needed || copy_ids_.find(copy.key())) return 0;
  int const last = copy.layout.rank - 1;
  double const strided = copy.reordering.axes[last] == last ? 1 : 2;
  bool const hoisted = dag_->nodes[copy.node].scope < tensor::Scope::pair;
  return strided * copy.members * dag_->elements(copy.node) / (hoisted ? 4 : 1);
}

std::vector<Addend> Builder::addends_of(View const& view, Axes const& axes, Copy const& copy) {
  if (view.unfolding == nullptr) {
    auto const [at, is_new] = identities_.try_emplace(copy.members);
    if (is_new) at->second = add(identity_coupling(copy.members));
    return {{1, view.node, at->second, copy.reordering}};
  }
  std::vector<Addend> addends;
  bool const conjugate = copy.reordering.conjugate;
  for (auto const& image : view.unfolding->images) {
    Axes moved = view.axes;
    for (int axis = 0; axis < axes.layout.rank; ++axis)
      moved.edges[axis] = view.axes.edges[image.axes[axis]];
    addends.push_back({conjugate_if(conjugate, image.coefficient), view.node,
                       turned(image.coupling, false, conjugate),
                       reordering(moved, axes, conjugate != image.conjugate)});
  }
  return addends;
}

View Builder::stored_as(View const& view, Axes const& axes, bool conjugate) {
  Copy const copy = copy_for(view, axes, conjugate);
  View stored{view.node, conjugate, view.scale * copy.sign, axes};
  if (!copy.needed) return stored;
  auto const [id, is_new] = copy_ids_.intern(copy.key());
  if (is_new) {
    Edges const antisymmetric = antisymmetric_edges(view);
    Node node{.layout = axes.layout,
              .members = copy.members,
              .antisymmetric_axes = antisymmetric_axes(axes, antisymmetric),
              .addends = addends_of(view, axes, copy)};
    if (auto const first = axes.layout.packed;
        first >= 0 &&
        (!has(antisymmetric, axes.edges[first]) || !has(antisymmetric, axes.edges[first + 1]))) {
      for (auto addend : std::exchange(node.addends, {})) {
        addend.coefficient *= 0.5;
        node.addends.push_back(addend);
        addend.coefficient = -addend.coefficient;
        std::swap(addend.reordering.axes[first], addend.reordering.axes[first + 1]);
        node.addends.push_back(addend);
      }
    }
    copies_.push_back(add(std::move(node)));
  }
  stored.node = copies_[id];
  return stored;
}

View Builder::sum(std::span<ViewTerm const> terms, std::uint32_t members) {
  View const& first = terms.front().left;
  Node node{.layout = first.axes.layout, .members = members};
  Edges antisymmetric = first.axes.set();
  for (auto const& term : terms) {
    View const view = stored_as(term.left, term.left.axes, term.left.conjugate);
    antisymmetric &= antisymmetric_edges(view);
    node.addends.push_back({conjugate_if(first.conjugate, view.scale), view.node,
                            turned(term.coupling, false, first.conjugate),
                            reordering(view.axes, first.axes, view.conjugate != first.conjugate)});
  }
  node.antisymmetric_axes = antisymmetric_axes(first.axes, antisymmetric);
  return {add(std::move(node)), first.conjugate, 1, first.axes};
}

/// BLAS conjugates only what it also transposes.
Builder::Reading Builder::best_reading(View const& view, Axes const& rows, Axes const& columns,
                                       bool conjugate) const {
  auto const reading = [&](Axes const& axes, bool stored_conjugate, Access access) {
    return Reading{axes, stored_conjugate, access, cost_of(copy_for(view, axes, stored_conjugate))};
  };
  Reading const plain = reading(joined(rows, columns), conjugate, Access::plain);
  if (plain.cost == 0 || !savings_.layouts) return plain;
  Reading const turned =
      reading(joined(columns, rows), view.conjugate,
              view.conjugate == conjugate ? Access::transposed : Access::adjoint);
  return turned.cost < plain.cost ? turned : plain;
}

Builder::Arrangement Builder::best_arrangement(std::span<ViewTerm const> terms,
                                               std::uint32_t members, Edges pair,
                                               Axes const* wanted) const {
  View const& a = terms.front().left;
  View const& b = terms.front().right;
  Edges const inner = a.axes.set() & b.axes.set();
  Arrangement best;
  double least = std::numeric_limits<double>::infinity();
  auto const consider = [&](Arrangement const& trial) {
    auto const& [rows, common, columns, swapped, conjugate] = trial;
    Axes const result = joined(rows, columns);
    double cost = members * cost_of_mismatch(result, wanted);
    for (auto const& [first, second, coupling] : terms) {
      if (cost >= least) return;
      cost += best_reading(swapped ? second : first, rows, common, conjugate).cost;
      cost += best_reading(swapped ? first : second, common, columns, conjugate).cost;
    }
    if (cost < least) {
      least = cost;
      best = trial;
    }
  };
  for (auto const& common : orders(inner, pair, a.axes, &b.axes)) {
    for (auto const& of_a : orders(a.axes.set() & ~inner, pair, a.axes, wanted)) {
      for (auto const& of_b : orders(b.axes.set() & ~inner, pair, b.axes, wanted)) {
        if (!savings_.layouts) return {of_a, common, of_b};
        for (bool const conjugate : {false, true}) {
          consider({of_a, common, of_b, false, conjugate});
          consider({of_b, common, of_a, true, conjugate});
        }
      }
    }
  }
  return best;
}

View Builder::product(std::span<ViewTerm const> terms, std::uint32_t members, Edges pair,
                      Axes const* wanted) {
  if (pair != 0) {
    auto const edge = static_cast<tensor::Edge>(std::countr_zero(pair));
    auto const& [left, right, coupling] = terms.front();
    if ((has(left.axes.set(), edge) ? left : right).axes.extent_of(edge) < 2) pair = 0;
  }
  auto const [rows, inner, columns, swapped, conjugate] =
      best_arrangement(terms, members, pair, wanted);
  Axes const result = joined(rows, columns);
  auto const count = [&](Axes const& axes) { return count_elements(axes.layout); };
  Node node{.layout = result.layout,
            .members = members,
            .antisymmetric_axes = antisymmetric_axes(result, 0),
            .row_rank = rows.layout.rank,
            .shape = {count(rows), count(columns), count(inner)}};
  double const both_halves = inner.layout.packed < 0 ? 1 : 2;
  for (auto const& [first, second, coupling] : terms) {
    View const& a = swapped ? second : first;
    View const& b = swapped ? first : second;
    Reading const read_a = best_reading(a, rows, inner, conjugate);
    View const left = stored_as(a, read_a.axes, read_a.conjugate);
    Reading const read_b = best_reading(b, inner, columns, conjugate);
    View const right = stored_as(b, read_b.axes, read_b.conjugate);
    node.products.push_back({conjugate_if(conjugate, both_halves * left.scale * right.scale),
                             left.node, right.node, turned(coupling, swapped, conjugate),
                             read_a.access, read_b.access});
  }
  // A GPU batches only products with one coefficient, so the view takes the first one over.
  Complex const scale = node.products.front().coefficient;
  for (auto& product : node.products) product.coefficient /= scale;
  return {add(std::move(node)), conjugate, conjugate_if(conjugate, scale), result};
}

WeightedTrace Builder::trace(ViewTerm const& term, CouplingId weights, std::uint32_t size) {
  auto const cost_in = [&](Axes const& axes) {
    return cost_of(copy_for(term.left, axes, term.left.conjugate)) +
           cost_of(copy_for(term.right, axes, term.right.conjugate));
  };
  bool const follows_left =
      term.left.axes == term.right.axes || cost_in(term.left.axes) <= cost_in(term.right.axes);
  Axes const& axes = follows_left ? term.left.axes : term.right.axes;
  View const a = stored_as(term.left, axes, term.left.conjugate);
  View const b = stored_as(term.right, axes, term.right.conjugate);
  auto const [id, is_new] =
      trace_ids_.intern(std::array{a.node, b.node, term.coupling, 2U * a.conjugate + b.conjugate});
  if (is_new)
    dag_->traces.push_back(
        {a.node, b.node, term.coupling, weights, size, a.conjugate, b.conjugate});
  double const both_halves = axes.layout.packed < 0 ? 1 : 2;
  return {both_halves * a.scale * b.scale, id};
}
}  // namespace quarkloom::graph
