#include "graph/spin_algebra.hpp"

#include <algorithm>
#include <bit>

namespace quarkloom::graph {
namespace {
using tensor::conjugate_if;

// Partial sums are kept only if they leave at most this share of the terms.
constexpr double most_kept_share = 0.75;

Folding::Image& image_for(Folding& folding, Folding::Image const& wanted) {
  for (auto& image : folding.images) {
    if (image.axes == wanted.axes && image.conjugate == wanted.conjugate) return image;
  }
  return folding.images.emplace_back(wanted);
}

/// How a member that placement `to` numbers is seen by `from`.
Folding::Image image_between(Frame const& frame, std::size_t from, std::size_t to) {
  Folding::Image image{{0, 1, 2, 3, 4, 5, 6, 7},
                       frame.placements()[from].conjugate != frame.placements()[to].conjugate};
  auto const& own = frame.edges(from);
  for (std::size_t axis = 0; axis < own.size(); ++axis)
    image.axes.at(axis) = std::ranges::find(own, frame.edges(to)[axis]) - own.begin();
  return image;
}
}  // namespace

/// A line's members get the numbers of their blocks.
tensor::Interner SpinAlgebra::numbered_blocks() {
  tensor::Interner ids;
  for (std::uint32_t block = 0; block < tensor::spins * tensor::spins; ++block)
    ids.intern(std::array{1 + block / tensor::spins, 1 + block % tensor::spins});
  return ids;
}

std::uint16_t SpinAlgebra::blocks_of(tensor::SetId members) const {
  unsigned blocks = 0;
  for (auto const id : context_->sets[members]) blocks |= tensor::bit(static_cast<int>(id));
  return blocks;
}

ScaledIndex SpinAlgebra::to_canonical(Frame const& frame, tensor::Spins const& spins,
                                      std::size_t placement) {
  Complex const scale = frame.to_canonical(spins, placement, *context_, words_);
  return {canonical_ids_.intern(words_).id, scale};
}

std::array<tensor::Part, 2> SpinAlgebra::sides_at(Contraction const& contraction,
                                                  int vertex) const {
  return {(*contractions_)[contraction.left].spins_at(vertex),
          contraction.right == Contraction::none
              ? tensor::Part{}
              : (*contractions_)[contraction.right].spins_at(vertex)};
}

/// Until its turn, a vertex has its whole table on the left.
std::vector<SpinAlgebra::Term> SpinAlgebra::split_vertex(std::vector<Term> const& terms,
                                                         Contraction const& contraction,
                                                         int vertex) {
  auto const [on_left, on_right] = sides_at(contraction, vertex);
  std::vector<Term> more;
  more.reserve(terms.size());
  for (auto const& term : terms) {
    for (auto const& [coefficient, left, right] :
         context_->splitter.split(term.left[vertex], on_left, on_right)) {
      Term& next = more.emplace_back(term);
      next.weight *= coefficient;
      next.left[vertex] = left;
      next.right[vertex] = right;
    }
  }
  return more;
}

SpinSplit SpinAlgebra::finish(std::vector<Term> const& terms, int vertices) {
  SpinSplit split;
  std::array<std::vector<std::uint32_t>, 2> ids;
  for (auto const& term : terms) {
    ids[0].push_back(context_->id_of(term.left, vertices));
    ids[1].push_back(context_->id_of(term.right, vertices));
  }
  split.operands = {context_->sets.of(ids[0]), context_->sets.of(ids[1])};
  for (std::size_t k = 0; k < terms.size(); ++k) {
    split.entries.push_back({terms[k].result, context_->sets.position(split.operands[0], ids[0][k]),
                             context_->sets.position(split.operands[1], ids[1][k]),
                             terms[k].weight});
  }
  return split;
}

std::uint32_t SpinAlgebra::split_table(std::uint32_t contraction, std::uint32_t placement,
                                       tensor::SetId members) {
  return splits_.id_of(std::array{contraction, placement, members}, [&] {
    auto const& own = (*contractions_)[contraction];
    std::vector<Term> terms;
    for (auto const id : context_->sets[members]) {
      auto const spins = own.frame.from_canonical(canonical_ids_[id], placement, *context_);
      Complex const scale = own.frame.to_canonical(spins, placement, *context_, words_);
      terms.push_back({std::uint32_t(terms.size()),
                       conjugate_if(own.frame.placements()[placement].conjugate, 1.0 / scale),
                       spins});
    }
    int const vertices = own.family->network.vertices();
    for (int vertex = 0; vertex < vertices; ++vertex) terms = split_vertex(terms, own, vertex);
    return finish(terms, vertices);
  });
}

/// The spins are summed one vertex at a time, and a partial sum that several choices share is kept.
/// Summing all at once would take the product of the tables' sizes for each choice.
std::uint32_t SpinAlgebra::split_value(std::uint32_t root, tensor::SetId choices) {
  return splits_.id_of(std::array{root, choices}, [&] {
    auto const& own = (*contractions_)[root];
    int const vertices = own.family->network.vertices();
    std::vector<Term> terms;
    for (auto const id : context_->sets[choices])
      terms.push_back({std::uint32_t(terms.size()), 1, context_->choice(id)});
    std::uint32_t slots = terms.size();
    std::vector<Coupling::Entry> weights;
    for (int vertex = 0; vertex < vertices; ++vertex) {
      terms = split_vertex(terms, own, vertex);
      if (vertex + 1 == vertices) break;
      tensor::Interner ids;
      std::vector<Term> distinct;
      std::vector<Coupling::Entry> sums;
      for (auto const& term : terms) {
        words_.assign(term.left.begin(), term.left.begin() + vertices);
        words_.insert(words_.end(), term.right.begin(), term.right.begin() + vertex + 1);
        auto const [id, is_new] = ids.intern(words_);
        if (is_new) distinct.push_back({slots + id, 1, term.left, term.right});
        sums.push_back({term.result, slots + id, 0, term.weight});
      }
      if (distinct.size() > most_kept_share * terms.size()) continue;
      weights.insert(weights.begin(), sums.begin(), sums.end());
      slots += distinct.size();
      terms = std::move(distinct);
    }
    SpinSplit split = finish(terms, vertices);
    split.weights = dag_->add(std::move(weights));
    return split;
  });
}

std::uint32_t SpinAlgebra::rename(std::uint32_t contraction, std::uint32_t placement,
                                  tensor::SetId choices) {
  return renamings_.id_of(std::array{contraction, placement, choices}, [&] {
    auto const& frame = (*contractions_)[contraction].frame;
    Renaming renaming{.conjugate = frame.placements()[placement].conjugate};
    std::vector<std::uint32_t> ids;
    for (auto const id : context_->sets[choices]) {
      renaming.members.push_back(to_canonical(frame, context_->choice(id), placement));
      ids.push_back(renaming.members.back().index);
    }
    renaming.set = context_->sets.of(std::move(ids));
    return renaming;
  });
}

std::uint32_t SpinAlgebra::id_of(TableSymmetry symmetry) {
  if (symmetry.placements.size() == 1) symmetry = {};
  words_.assign(1, symmetry.contraction);
  for (auto const& [placement, scale] : symmetry.placements) {
    auto const bits = std::bit_cast<std::array<std::uint32_t, 4>>(scale + Complex());  // no -0
    words_.push_back(placement);
    words_.insert(words_.end(), bits.begin(), bits.end());
  }
  auto const [id, is_new] = symmetry_ids_.intern(words_);
  if (is_new) symmetries_.push_back(std::move(symmetry));
  return id;
}

std::uint32_t SpinAlgebra::fold(std::uint32_t symmetry, tensor::SetId wanted) {
  return foldings_.id_of(std::array{symmetry, wanted},
                         [&] { return make_folding(symmetries_[symmetry], wanted); });
}

Folding SpinAlgebra::make_folding(TableSymmetry const& symmetry, tensor::SetId wanted) {
  auto const& ids = context_->sets[wanted];
  auto const& frame = (*contractions_)[symmetry.contraction].frame;
  Folding folding{.wanted = wanted, .images = {{{0, 1, 2, 3, 4, 5, 6, 7}}}};
  std::vector<std::uint32_t> computed;
  // Member `id` is `weight` times the image of an earlier one.
  struct Relation {
    Folding::Image image;
    std::uint32_t other = 0;
    Complex weight;
  };
  auto const relations_of = [&](std::uint32_t id) {
    std::vector<Relation> relations;
    if (symmetry.placements.empty()) return relations;
    auto const [own, own_labels] = symmetry.placements.front();
    auto const spins = frame.from_canonical(canonical_ids_[id], own, *context_);
    Complex const own_scale = own_labels * to_canonical(frame, spins, own).scale;
    for (auto const& [placement, labels] : std::span(symmetry.placements).subspan(1)) {
      auto const [other, scale] = to_canonical(frame, spins, placement);
      if (other >= id || !std::ranges::binary_search(ids, other)) continue;
      auto const image = image_between(frame, own, placement);
      relations.push_back(
          {image, other, conjugate_if(image.conjugate, labels * scale) / own_scale});
    }
    return relations;
  };
  for (auto const id : ids) {
    auto const relations = relations_of(id);
    auto const equal = std::ranges::find_if(relations, [&](Relation const& relation) {
      return !relation.image.conjugate && relation.image.axes == folding.images.front().axes;
    });
    if (equal != relations.end()) {
      auto const [index, scale] = folding.members[context_->sets.position(wanted, equal->other)];
      folding.members.push_back({index, scale * equal->weight});
      continue;
    }
    auto const related = std::ranges::find_if(relations, [&](Relation const& relation) {
      return std::ranges::binary_search(computed, relation.other);
    });
    if (related == relations.end()) computed.push_back(id);
    Relation const source =
        related == relations.end() ? Relation{{folding.images.front().axes}, id, 1} : *related;
    std::uint32_t const from = std::ranges::lower_bound(computed, source.other) - computed.begin();
    image_for(folding, source.image).entries.push_back({folding.count, from, 0, source.weight});
    folding.members.push_back({folding.count++, 1});
  }
  folding.computed = context_->sets.of(std::move(computed));
  return folding;
}

CouplingId SpinAlgebra::couple(std::uint32_t split, std::span<Operand const> operands) {
  std::array const key{split, operands.front().renaming, operands.front().folding,
                       operands.back().renaming, operands.back().folding};
  return couplings_[couplings_.id_of(key, [&] {
    auto entries = splits_[split].entries;
    for (std::size_t side = 0; side < operands.size(); ++side) {
      auto const& renaming = renamings_[operands[side].renaming];
      auto const& folding = foldings_[operands[side].folding];
      for (auto& entry : entries) {
        auto& member = side == 0 ? entry.left : entry.right;
        auto const [id, scale] = renaming.members[member];
        auto const [index, factor] = folding.members[context_->sets.position(folding.wanted, id)];
        member = index;
        entry.weight *= conjugate_if(renaming.conjugate, scale * factor);
      }
    }
    merge_entries(entries);
    return dag_->add(std::move(entries));
  })];
}
}  // namespace quarkloom::graph
