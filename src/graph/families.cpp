#include "graph/families.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <optional>
#include <set>

namespace quarkloom::graph {
namespace {
using tensor::Index;

/// What a vertex's label means for the choice of contraction order. The lowest bits are its
/// antisymmetric ports, and the higher ones its scope and perhaps its spin table.
enum Role : std::uint8_t { rare = 8, first_scope_bit = 16, first_spin_bit = 128 };

/// Of a placement. The least is chosen.
struct Rank {
  std::array<std::uint32_t, tensor::max_vertices> roles{};
  Index sinks{}, others{};

  auto operator<=>(Rank const&) const = default;
};

/// For each input, the products of labels that have it.
std::vector<double> count_uses(tensor::Expressions const& expressions) {
  std::set<Index> products;
  for (auto const& monomials : expressions.operators) {
    for (auto const& monomial : monomials) products.insert(monomial.labels);
  }
  std::map<tensor::Label, double> counts;
  for (auto const& labels : products) {
    for (auto const label : labels) counts[label] += label != 0;
  }
  std::vector<double> uses(expressions.catalog.inputs().size());
  for (auto const& variant : expressions.variants) {
    for (auto const& [label, count] : counts) {
      if (label >= variant.size() || variant[label].label == 0) continue;
      double& most = uses[expressions.catalog.filling(variant[label].label).input];
      most = std::max(most, count);
    }
  }
  return uses;
}
}  // namespace

Families::Families(tensor::Expressions const& expressions, tensor::Canonicaliser& canonicaliser,
                   tensor::SpinMoves& moves, bool joint_spins)
    : expressions_(&expressions),
      canonicaliser_(&canonicaliser),
      moves_(&moves),
      joint_spins_(joint_spins),
      forms_(expressions.shapes.size()) {
  rank_labels();
}

/// A label that far more products have than usual, such as zero momentum among many, is not rare.
/// The best order depends on where such labels stand, so they divide a shape into several families.
void Families::rank_labels() {
  auto const& catalog = expressions_->catalog;
  auto const uses = count_uses(*expressions_);
  struct Mean {
    double total = 0, count = 0;
  };
  std::map<std::pair<tensor::Scope, int>, Mean> means;
  for (std::size_t input = 0; input < uses.size(); ++input) {
    auto& mean = means[{catalog.inputs()[input].scope, catalog.inputs()[input].rank}];
    mean.total += uses[input];
    mean.count += uses[input] > 0;
  }
  std::vector<tensor::Label> labels(catalog.labels());
  std::iota(labels.begin(), labels.end(), 1);
  roles_.resize(labels.size() + 1);
  for (auto const label : labels) {
    auto const& input = catalog.input_of(label);
    auto const [total, count] = means[{input.scope, input.rank}];
    roles_[label] = catalog.antisymmetric_ports(label) +
                    (uses[catalog.filling(label).input] * count <= 2 * total ? rare : 0) +
                    first_scope_bit * static_cast<int>(input.scope);
  }
  std::ranges::stable_sort(labels, {}, [&](auto id) { return -uses[catalog.filling(id).input]; });
  precedence_.resize(labels.size() + 1);
  for (std::size_t k = 0; k < labels.size(); ++k) precedence_[labels[k]] = k + 1;
}

std::vector<tensor::Placement> const& Families::placements(std::uint32_t shape) {
  auto const& network = expressions_->shapes[shape];
  if (forms_[shape].placements.empty())
    forms_[shape] = canonicaliser_->form(network, {tensor::all_slots(network)});
  return forms_[shape].placements;
}

std::uint32_t Families::enrol(tensor::Piece const& piece, Index const& labels,
                              Complex& coefficient) {
  int const vertices = expressions_->shapes[piece.shape].vertices();
  Index own{};
  for (int k = 0; k < vertices; ++k) {
    auto const [label, sign] =
        expressions_->variants[piece.arguments[k].variant][labels[piece.arguments[k].position]];
    own[k] = label;
    if (sign < 0) coefficient = -coefficient;
  }
  std::array<std::uint32_t, 1 + 2 * tensor::max_vertices> key{piece.shape};
  std::ranges::copy(own, key.begin() + 1);
  if (!joint_spins_) std::ranges::copy(piece.spins, key.begin() + 1 + vertices);
  auto const [id, is_new] =
      enrolment_ids_.intern(std::span(key).first(1 + (joint_spins_ ? 1 : 2) * vertices));
  if (is_new) enrolments_.push_back(place(piece, own));
  return id;
}

/// Of a symmetric shape's placements, the roles choose first and then the labels of one time, with
/// the commonest in front. The labels of the other time then come in every order, so the sum over
/// them still factorises.
Families::Enrolment Families::place(tensor::Piece const& piece, Index const& labels) {
  std::uint32_t const shape = piece.shape;
  auto const& catalog = expressions_->catalog;
  auto const& all = placements(shape);
  std::optional<Rank> least;
  std::uint32_t chosen = 0;
  for (std::uint32_t number = 0; number < all.size(); ++number) {
    auto const& placement = all[number];
    Rank key;
    for (int k = 0; k < placement.count; ++k) {
      int const vertex = placement.vertices[k];
      auto const label =
          catalog.moved(labels[vertex], placement.orders[vertex], placement.conjugate).label;
      key.roles[k] = roles_[label];
      if (!joint_spins_) {
        key.roles[k] +=
            first_spin_bit *
            moves_->moved(piece.spins[vertex], placement.orders[vertex], placement.conjugate).id;
      }
      (catalog.input_of(label).scope == tensor::Scope::sink ? key.sinks : key.others)[k] =
          precedence_[label];
    }
    if (!least || key < *least) {
      least = key;
      chosen = number;
    }
  }
  std::array<std::uint32_t, 1 + tensor::max_vertices> key{forms_[shape].skeleton};
  std::ranges::copy(least.value().roles, key.begin() + 1);
  auto const [family, is_new] = family_ids_.intern(std::span(key).first(1 + all[chosen].count));
  Enrolment const enrolment{family, chosen, all[chosen].conjugate,
                            canonicaliser_->place({labels, 1}, all[chosen])};
  if (is_new)
    add_family(tensor::place(expressions_->shapes[shape], all[chosen]), enrolment.labels.index);
  return enrolment;
}

void Families::add_family(tensor::Network network, Index const& example) {
  auto const& catalog = expressions_->catalog;
  Family& family = families_.emplace_back();
  for (int vertex = 0; vertex < network.vertices(); ++vertex) {
    family.scopes.push_back(catalog.input_of(example[vertex]).scope);
    family.antisymmetric_ports |= std::uint64_t{catalog.antisymmetric_ports(example[vertex])}
                                  << tensor::edge_at(vertex, 0);
  }
  for (auto const& line : network.lines)
    family.scopes.push_back(catalog.inputs()[line.input].scope);
  family.network = std::move(network);
}

std::vector<Family> by_length_of_sums(std::vector<Family> const& families) {
  std::vector<Family> parts;
  for (auto const& family : families) {
    unsigned sinks = 0;
    for (int vertex = 0; vertex < family.network.vertices(); ++vertex)
      sinks |= family.scopes[vertex] == tensor::Scope::sink ? tensor::bit(vertex) : 0;
    std::map<int, std::size_t> by_length;
    for (tensor::SumId id = 0; id < family.targets.size(); ++id) {
      std::set<tensor::Index> terms;
      for (auto const& entry : family.labels[id])
        terms.insert(tensor::restricted(entry.index, sinks));
      auto const [at, is_new] = by_length.try_emplace(std::bit_width(terms.size()), parts.size());
      if (is_new) parts.push_back({family.network, family.antisymmetric_ports, family.scopes});
      parts[at->second].labels.intern(family.labels[id]);
      parts[at->second].targets.push_back(family.targets[id]);
    }
  }
  return parts;
}
}  // namespace quarkloom::graph
