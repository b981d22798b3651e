#include "graph/families.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace quarkloom::graph {
namespace {
using tensor::conjugate_if;
using tensor::Index;

/// A piece is the family's network with these labels, times their value, then perhaps conjugated.
struct Enrolment {
  std::uint32_t family = 0;
  bool conjugate = false;
  tensor::SumEntry labels;
};

/// What a vertex's label means for the choice of contraction order.
enum Role : std::uint8_t { antisymmetric = 1, rare = 2 };

class Gatherer {
 public:
  Gatherer(tensor::Expressions const& expressions, tensor::Canonicaliser& canonicaliser,
           Savings savings, Dag& dag)
      : expressions_(&expressions),
        catalog_(&expressions.catalog),
        canonicaliser_(&canonicaliser),
        savings_(savings),
        dag_(&dag),
        forms_(expressions.shapes.size()),
        members_(expressions.pieces.size()) {}

  std::vector<Family> run() {
    auto const used = used_pieces();
    for (auto const piece : used) count_labels(expressions_->pieces[piece]);
    for (auto& [key, usage] : usage_) usage.find_hubs();
    for (auto const piece : used) members_[piece] = enrol(expressions_->pieces[piece]);
    for (auto const& output : expressions_->outputs) dag_->outputs.push_back(terms_of(output));
    return std::move(families_);
  }

 private:
  /// A label that far more pieces use than usual, such as zero momentum among many, is a hub. The
  /// best order depends on where the hubs stand, so they divide a shape into several families.
  struct Usage {
    std::map<int, double> counts;  // by input
    double hub_threshold = 0;

    void find_hubs() {
      for (auto const& [input, count] : counts) hub_threshold += 2 * count / counts.size();
    }
  };

  [[nodiscard]] std::vector<std::uint32_t> used_pieces() const {
    std::vector<bool> is_used(expressions_->pieces.size());
    for (auto const& output : expressions_->outputs) {
      for (auto const& diagram : output) {
        for (auto const piece : expressions_->products[diagram.product]) is_used[piece] = true;
      }
    }
    std::vector<std::uint32_t> used;
    for (std::uint32_t piece = 0; piece < is_used.size(); ++piece) {
      if (is_used[piece]) used.push_back(piece);
    }
    return used;
  }

  tensor::Form const& form_of(std::uint32_t shape) {
    auto const& network = expressions_->shapes[shape];
    if (forms_[shape].placements.empty()) {
      forms_[shape] = canonicaliser_->form(network, tensor::all_slots(network), network.spins);
    }
    return forms_[shape];
  }

  Usage& usage_of(std::uint32_t skeleton, tensor::Label label) {
    auto const& input = catalog_->input_of(label);
    return usage_[{skeleton, input.scope, input.rank}];
  }

  void count_labels(tensor::Piece const& piece) {
    auto const skeleton = form_of(piece.shape).skeleton;
    for (auto const label : piece.labels) {
      if (label != 0) ++usage_of(skeleton, label).counts[catalog_->filling(label).input];
    }
  }

  Index roles_of(tensor::Piece const& piece) {
    Index roles{};
    for (std::size_t vertex = 0; vertex < roles.size() && piece.labels[vertex] != 0; ++vertex) {
      auto const label = piece.labels[vertex];
      auto const& usage = usage_of(form_of(piece.shape).skeleton, label);
      if (usage.counts.at(catalog_->filling(label).input) <= usage.hub_threshold)
        roles[vertex] |= rare;
      if (catalog_->input_of(label).symmetry == tensor::Symmetry::antisymmetric) {
        roles[vertex] |= antisymmetric;
      }
    }
    return roles;
  }

  /// Of a symmetric shape's placements, the roles choose first and then the labels of one time. The
  /// labels of the other time then come in every order, so the sum over them still factorises.
  Enrolment enrol(tensor::Piece const& piece) {
    auto const& [skeleton, placements] = form_of(piece.shape);
    Index const old_roles = roles_of(piece);
    std::optional<std::tuple<Index, Index, Index>> least;
    tensor::Placement const* chosen = &placements.front();
    for (auto const& placement : placements) {
      Index const labels = canonicaliser_->place({piece.labels, 1}, placement).index;
      Index roles{};
      Index sink_labels{};
      for (int k = 0; k < placement.count; ++k) {
        roles[k] = old_roles[placement.vertices[k]];
        if (catalog_->input_of(labels[k]).scope == tensor::Scope::sink) sink_labels[k] = labels[k];
      }
      if (std::tuple const key{roles, sink_labels, labels}; !least || key < *least) {
        least = key;
        chosen = &placement;
      }
    }
    Enrolment member{0, chosen->conjugate, canonicaliser_->place({piece.labels, 1}, *chosen)};
    Index roles{};
    for (int k = 0; k < chosen->count; ++k) roles[k] = old_roles[chosen->vertices[k]];
    auto const [at, is_new] = family_ids_.try_emplace({skeleton, roles}, families_.size());
    if (is_new)
      add_family(canonicaliser_->place(expressions_->shapes[piece.shape], *chosen), member);
    member.family = at->second;
    return member;
  }

  void add_family(tensor::Network network, Enrolment const& example) {
    Family& family = families_.emplace_back();
    for (int vertex = 0; vertex < network.vertices(); ++vertex) {
      auto const& input = catalog_->input_of(example.labels.index[vertex]);
      family.scopes.push_back(input.scope);
      if (input.symmetry == tensor::Symmetry::antisymmetric) {
        family.antisymmetric_vertices |= tensor::bit(vertex);
      }
    }
    for (auto const& line : network.lines) {
      family.scopes.push_back(catalog_->inputs()[line.input].scope);
    }
    family.network = std::move(network);
  }

  void multiply(OutputTerm& term, std::uint32_t family_id, bool conjugate, tensor::Sum labels) {
    Family& family = families_[family_id];
    auto const [target, scale] = family.labels.intern(std::move(labels));
    if (target == family.targets.size()) {
      family.targets.push_back(target);
      family.values.push_back(dag_->values.size());
      dag_->values.emplace_back();
    }
    term.coefficient *= conjugate_if(conjugate, scale);
    term.factors.push_back({family.values[target], conjugate});
  }

  std::vector<OutputTerm> terms_of(std::vector<tensor::Diagram> const& diagrams) {
    // A key is the other pieces, then the largest piece's family and conjugation.
    tensor::Interner keys;
    std::vector<tensor::Sum> sums;
    std::vector<std::uint32_t> key;
    for (auto const& [coefficient, product] : diagrams) {
      auto const pieces = expressions_->products[product];
      key.assign(pieces.begin(), pieces.end());
      auto const largest = std::ranges::max_element(key, {}, [&](std::uint32_t piece) {
        return families_[members_[piece].family].network.slots();
      });
      Enrolment member = members_[*largest];
      key.erase(largest);
      key.push_back(2 * member.family + member.conjugate);
      key.push_back(savings_.momentum_sums ? 0 : product);
      auto const [id, is_new] = keys.intern(key);
      if (is_new) sums.emplace_back();
      member.labels.value *= conjugate_if(member.conjugate, coefficient);
      sums[id].push_back(member.labels);
    }
    std::vector<OutputTerm> terms;
    for (std::uint32_t id = 0; id < sums.size(); ++id) {
      tensor::tidy(sums[id]);
      if (sums[id].empty()) continue;
      auto const others = keys[id].first(keys[id].size() - 2);
      auto const largest = keys[id][others.size()];
      OutputTerm& term = terms.emplace_back(OutputTerm{1, {}});
      multiply(term, largest / 2, largest % 2 == 1, std::move(sums[id]));
      for (auto const piece : others) {
        auto const& [family, conjugate, labels] = members_[piece];
        multiply(term, family, conjugate, {labels});
      }
    }
    return terms;
  }

  tensor::Expressions const* expressions_;
  tensor::Catalog const* catalog_;
  tensor::Canonicaliser* canonicaliser_;
  Savings savings_;
  Dag* dag_;
  std::vector<tensor::Form> forms_;  // of each shape
  std::vector<Enrolment> members_;   // of each piece
  std::map<std::tuple<std::uint32_t, tensor::Scope, int>, Usage> usage_;
  std::map<std::pair<std::uint32_t, Index>, std::uint32_t> family_ids_;
  std::vector<Family> families_;
};
}  // namespace

std::vector<Family> gather_families(tensor::Expressions const& expressions,
                                    tensor::Canonicaliser& canonicaliser, Savings savings,
                                    Dag& dag) {
  auto families = Gatherer(expressions, canonicaliser, savings, dag).run();
  std::erase_if(families, [](Family const& family) { return family.targets.empty(); });
  return families;
}
}  // namespace quarkloom::graph
