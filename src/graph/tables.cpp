#include "graph/tables.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

namespace quarkloom::graph {
namespace {
class TableFinder {
 public:
  TableFinder(Orders const& orders, tensor::Canonicaliser const& canonicaliser,
              SpinContext& context, SpinAlgebra& spins, bool sharing)
      : contractions_(&orders.contractions),
        canonicaliser_(&canonicaliser),
        context_(&context),
        spins_(&spins),
        sharing_(sharing) {}

  Tables run(std::span<std::uint32_t const> roots, std::size_t values) {
    tables_.values.resize(values);
    for (auto const root : roots) {
      auto const& targets = (*contractions_)[root].family->targets;
      for (tensor::SumId labels = 0; labels < targets.size(); ++labels) {
        auto const [value, choices] = targets[labels];
        tables_.values[value] =
            sum_of(root, labels, spins_->split_value(root, choices), sharing_ ? 0 : 1 + value);
      }
    }
    while (!waiting_.empty()) {
      auto const level = waiting_.extract(std::prev(waiting_.end()));
      for (auto const id : level.mapped()) complete(id);
    }
    return std::move(tables_);
  }

 private:
  /// A table's operands are all of a lower level, so its users are known when its turn comes.
  using Level = std::tuple<int, int, bool>;

  /// With its skeleton, what makes a table the same as another.
  struct Name {
    tensor::SumId labels = 0;  // canonical
    std::uint32_t owner = 0;
  };

  /// A sum with one term is not a table of its own.
  [[nodiscard]] std::uint32_t without_idle_sum(std::uint32_t id, tensor::SumId labels) const {
    auto const& own = (*contractions_)[id];
    bool const only_sums_labels = own.left != Contraction::none && own.right == Contraction::none &&
                                  (*contractions_)[own.left].part.summed == own.part.summed;
    return only_sums_labels && own.family->labels[labels].size() == 1 ? own.left : id;
  }

  std::uint32_t least_placement(Contraction const& own, tensor::Sum const& labels) {
    auto const& placements = own.frame.placements();
    if (placements.size() == 1) return 0;
    std::pair<std::uint64_t, std::uint32_t> least{UINT64_MAX, 0};
    for (std::uint32_t k = 0; k < placements.size(); ++k)
      least = std::min(least, {canonicaliser_->hash_of(labels, placements[k], placed_), k});
    return least.second;
  }

  /// Tables of different owners are not shared.
  std::uint32_t use_of(std::uint32_t contraction, tensor::SumId labels, std::uint32_t owner) {
    contraction = without_idle_sum(contraction, labels);
    auto const& own = (*contractions_)[contraction];
    if (own.left == Contraction::none) owner = 0;
    auto const [use, is_new_use] = use_ids_.intern(std::array{contraction, labels, owner});
    if (!is_new_use) return use;
    auto const& sum = own.family->labels[labels];
    std::uint32_t const placement = least_placement(own, sum);
    auto const [canonical, scale] =
        canonical_labels_.intern(canonicaliser_->place(sum, own.frame.placements()[placement]));
    auto const [id, is_new] = table_ids_.intern(std::array{own.frame.skeleton(), canonical, owner});
    tables_.uses.push_back({id, contraction, placement, scale});
    if (is_new) {
      tables_.all.push_back({use, labels});
      names_.push_back({canonical, owner});
      waiting_[{std::popcount(own.part.slots), std::popcount(own.part.summed), sum.size() > 1}]
          .push_back(id);
    } else if (Table& table = tables_.all[id];
               contraction < tables_.uses[table.maker].contraction) {
      table.maker = use;
      table.labels = labels;
    }
    return use;
  }

  TableSum sum_of(std::uint32_t contraction, tensor::SumId labels, std::uint32_t split,
                  std::uint32_t owner) {
    auto const& own = (*contractions_)[contraction];
    bool const is_product = own.right != Contraction::none;
    auto const all =
        tensor::factorise(own.family->labels, labels, (*contractions_)[own.left].labels,
                          is_product ? (*contractions_)[own.right].labels : tensor::Part{});
    TableSum const sum{split, std::uint32_t(tables_.terms.size()), std::uint32_t(all.size())};
    for (auto const& factors : all) {
      TableTerm term{factors.coefficient};
      for (int side = 0; side < 1 + is_product; ++side) {
        term.uses.at(side) = side == 0 ? use_of(own.left, factors.left, owner)
                                       : use_of(own.right, factors.right, owner);
        auto const& use = tables_.uses[term.uses.at(side)];
        term.renamings.at(side) =
            spins_->rename(use.contraction, use.placement, spins_->split(split).operands.at(side));
        auto& wanted = tables_.all[use.table].wanted;
        wanted = context_->sets.join(wanted, spins_->renaming(term.renamings.at(side)).set);
      }
      tables_.terms.push_back(term);
    }
    return sum;
  }

  TableSymmetry symmetry_of(std::uint32_t id) {
    auto const& maker = tables_.uses[tables_.all[id].maker];
    auto const& own = (*contractions_)[maker.contraction];
    auto const& labels = own.family->labels[tables_.all[id].labels];
    auto const& placements = own.frame.placements();
    TableSymmetry symmetry{maker.contraction, {{maker.placement, 1}}};
    for (std::uint32_t k = 0; k < placements.size(); ++k) {
      if (k == maker.placement) continue;
      auto const [other, scale] =
          canonical_labels_.intern(canonicaliser_->place(labels, placements[k]));
      if (other != names_[id].labels) continue;
      // In units of the first placement's scale, which a conjugation would conjugate.
      bool const conjugates = placements[k].conjugate != placements[maker.placement].conjugate;
      symmetry.placements.push_back({k, scale / tensor::conjugate_if(conjugates, maker.scale)});
    }
    return symmetry;
  }

  void complete(std::uint32_t id) {
    std::uint32_t const folding =
        spins_->fold(spins_->id_of(symmetry_of(id)), tables_.all[id].wanted);
    tables_.all[id].folding = folding;
    TableUse const maker = tables_.uses[tables_.all[id].maker];
    if ((*contractions_)[maker.contraction].left == Contraction::none) return;
    std::uint32_t const split =
        spins_->split_table(maker.contraction, maker.placement, spins_->folding(folding).computed);
    TableSum const sum = sum_of(maker.contraction, tables_.all[id].labels, split, names_[id].owner);
    tables_.all[id].sum = sum;
  }

  std::vector<Contraction> const* contractions_;
  tensor::Canonicaliser const* canonicaliser_;
  SpinContext* context_;
  SpinAlgebra* spins_;
  bool sharing_;
  Tables tables_;
  tensor::SumTable canonical_labels_;
  tensor::Interner use_ids_;
  tensor::Interner table_ids_;
  std::vector<Name> names_;  // of each table
  std::map<Level, std::vector<std::uint32_t>> waiting_;
  tensor::Sum placed_;
};
}  // namespace

Tables find_tables(Orders const& orders, std::size_t values,
                   tensor::Canonicaliser const& canonicaliser, SpinContext& context,
                   SpinAlgebra& spins, bool sharing) {
  return TableFinder(orders, canonicaliser, context, spins, sharing).run(orders.roots, values);
}
}  // namespace quarkloom::graph
