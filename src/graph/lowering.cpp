#include "graph/lowering.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "graph/builder.hpp"

namespace quarkloom::graph {
namespace {
using tensor::conjugate_if;

/// The same axes, with each edge replaced by rename(edge).
template <class Rename>
Axes renamed(Axes axes, Rename rename) {
  for (int axis = 0; axis < axes.layout.rank; ++axis) axes.edges[axis] = rename(axes.edges[axis]);
  return axes;
}

class Lowering {
 public:
  Lowering(Orders const& orders, Tables const& tables, SpinAlgebra& spins,
           tensor::Catalog const& catalog, std::span<std::size_t const> extents, Savings savings,
           Dag& dag)
      : contractions_(&orders.contractions),
        tables_(&tables),
        spins_(&spins),
        catalog_(&catalog),
        extents_(extents),
        builder_(dag, catalog, savings),
        built_(tables.all.size()) {}

  std::vector<WeightedTrace> value(TableSum const& sum, std::uint32_t size) {
    std::vector<WeightedTrace> traces;
    for (auto const& term : terms_of(sum)) {
      // The dearer side is made first, and the other is asked to match its layout.
      View const right = view_of(term.uses[1], nullptr);
      View const left = view_of(term.uses[0], &right.axes);
      traces.push_back(builder_.trace({left, right, coupling_of(sum, term, 2)},
                                      spins_->split(sum.split).weights, size));
      traces.back().coefficient *= term.coefficient;
    }
    return traces;
  }

 private:
  struct Built {
    View view;  // its edges are the numbers of the canonical axes
    Unfolding unfolding;
  };

  [[nodiscard]] std::span<TableTerm const> terms_of(TableSum const& sum) const {
    return std::span(tables_->terms).subspan(sum.first_term, sum.terms);
  }
  [[nodiscard]] std::vector<tensor::Edge> const& edges_of(TableUse const& use) const {
    return (*contractions_)[use.contraction].frame.edges(use.placement);
  }
  [[nodiscard]] bool conjugates(TableUse const& use) const {
    return (*contractions_)[use.contraction].frame.placements()[use.placement].conjugate;
  }

  [[nodiscard]] Axes in_family(Axes const& axes, TableUse const& use) const {
    return renamed(axes, [&](tensor::Edge number) { return edges_of(use)[number]; });
  }
  [[nodiscard]] Axes in_table(Axes const& axes, TableUse const& use) const {
    auto const& edges = edges_of(use);
    return renamed(axes, [&](auto edge) { return std::ranges::find(edges, edge) - edges.begin(); });
  }

  CouplingId coupling_of(TableSum const& sum, TableTerm const& term, std::size_t operands) {
    std::array<SpinAlgebra::Operand, 2> sides;
    for (std::size_t k = 0; k < operands; ++k) {
      sides.at(k) = {term.renamings.at(k),
                     tables_->all[tables_->uses[term.uses.at(k)].table].folding};
    }
    return spins_->couple(sum.split, std::span(sides).first(operands));
  }

  View input_view(Table const& table, Contraction const& own) {
    auto const& network = own.family->network;
    View view;
    auto const add_axis = [&](tensor::Edge edge) {
      view.axes.push_back(network.index_at(edge), extents_[network.kinds[edge]]);
    };
    int const slot = std::countr_zero(own.part.slots);
    if (slot >= network.vertices()) {
      auto const& line = network.lines[slot - network.vertices()];
      std::ranges::for_each(line.ends, add_axis);
      view.conjugate = line.conjugate;
      view.node = builder_.input(line.input, spins_->blocks_of(table.wanted), view.axes.layout);
      return view;
    }
    auto const label = own.family->labels[table.labels].front().index[slot];
    auto const& [input, conjugate, order] = catalog_->filling(label);
    for (int axis = 0; axis < network.ports[slot]; ++axis)
      add_axis(tensor::edge_at(slot, tensor::port_orders[order][axis]));
    view.conjugate = conjugate;
    view.node = builder_.input(input, 1, view.axes.layout);
    return view;
  }

  /// An operand is packed in whole rows if the product's antisymmetric pair comes first.
  [[nodiscard]] std::optional<Axes> pair_first(Contraction const& product, std::uint32_t id) const {
    if (product.pair == 0) return {};
    auto edges = (*contractions_)[id].frame.edges(0);
    auto const others = std::ranges::stable_partition(
        edges, [&](tensor::Edge edge) { return tensor::has(product.pair, edge); });
    if (others.begin() == edges.begin()) return {};
    Axes axes{.layout = {.packed = 0}};
    for (auto const edge : edges)
      axes.push_back(edge, extents_[product.family->network.kinds[edge]]);
    return axes;
  }

  /// The computed members, in the terms of the table's maker.
  View make(Table const& table, Axes const* wanted) {
    auto const& own = (*contractions_)[tables_->uses[table.maker].contraction];
    if (own.left == Contraction::none) return input_view(table, own);
    bool const is_product = own.right != Contraction::none;
    std::array const wishes{pair_first(own, own.left), pair_first(own, own.right)};
    auto const wish_for = [&](int side) { return wishes.at(side) ? &*wishes.at(side) : nullptr; };
    std::vector<ViewTerm> terms;
    for (auto const& term : terms_of(table.sum)) {
      View left = view_of(term.uses[0], is_product ? wish_for(0) : wanted);
      left.scale *= term.coefficient;
      terms.push_back({left, is_product ? view_of(term.uses[1], wish_for(1)) : View{},
                       coupling_of(table.sum, term, 1 + is_product)});
    }
    std::uint32_t const members = spins_->folding(table.folding).images.front().entries.size();
    return is_product ? builder_.product(terms, members, own.pair, wanted)
                      : builder_.sum(terms, members);
  }

  /// The images in terms of the node, which holds a multiple of the table or of its conjugate.
  Unfolding unfolding_of(View const& view, std::uint32_t folding_id) {
    auto const& folding = spins_->folding(folding_id);
    Unfolding unfolding{folding.count};
    for (std::uint32_t k = 0; k < folding.images.size(); ++k) {
      auto const& image = folding.images[k];
      auto const id = image_couplings_.id_of(std::array{folding_id, k},
                                             [&] { return builder_.add(image.entries); });
      Unfolding::Image& own = unfolding.images.emplace_back(Unfolding::Image{
          .conjugate = image.conjugate,
          .coefficient =
              conjugate_if(view.conjugate, conjugate_if(image.conjugate, view.scale) / view.scale),
          .coupling = builder_.turned(image_couplings_[id], false, view.conjugate)});
      for (int axis = 0; axis < view.axes.layout.rank; ++axis)
        own.axes[axis] = view.axes.axis_of(image.axes[view.axes.edges[axis]]);
    }
    return unfolding;
  }

  void build(std::uint32_t id, std::optional<Axes> wanted) {
    auto const& table = tables_->all[id];
    auto const& maker = tables_->uses[table.maker];
    if (wanted) wanted = in_family(*wanted, maker);
    View const view = make(table, wanted ? &*wanted : nullptr);
    Built& built = built_[id].emplace(Built{
        {view.node, view.conjugate != conjugates(maker),
         conjugate_if(conjugates(maker), view.scale) / maker.scale, in_table(view.axes, maker)}});
    if (spins_->folding(table.folding).images.size() == 1) return;
    built.unfolding = unfolding_of(built.view, table.folding);
    built.view.unfolding = &built.unfolding;
  }

  View view_of(std::uint32_t use_id, Axes const* wanted) {
    auto const& use = tables_->uses[use_id];
    if (!built_[use.table])
      build(use.table, wanted == nullptr ? std::nullopt : std::optional(in_table(*wanted, use)));
    View view = built_[use.table].value().view;
    view.conjugate = view.conjugate != conjugates(use);
    view.scale = conjugate_if(conjugates(use), view.scale * use.scale);
    view.axes = in_family(view.axes, use);
    return view;
  }

  std::vector<Contraction> const* contractions_;
  Tables const* tables_;
  SpinAlgebra* spins_;
  tensor::Catalog const* catalog_;
  std::span<std::size_t const> extents_;
  Builder builder_;
  std::vector<std::optional<Built>> built_;
  Memo<CouplingId> image_couplings_;
};
}  // namespace

void lower(Orders const& orders, Tables const& tables, SpinAlgebra& spins,
           tensor::Catalog const& catalog, std::span<std::size_t const> extents, Savings savings,
           Dag& dag) {
  Lowering lowering(orders, tables, spins, catalog, extents, savings, dag);
  for (auto const root : orders.roots) {
    for (auto const& target : orders.contractions[root].family->targets) {
      Value& value = dag.values[target.value];
      value.traces = lowering.value(tables.values[target.value], value.size);
    }
  }
}
}  // namespace quarkloom::graph
