#include "graph/targets.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "graph/amplitudes.hpp"
#include "graph/limits.hpp"
#include "graph/topologies.hpp"

namespace quarkloom::graph {
namespace {
using tensor::conjugate_if;

class TargetFinder {
 public:
  TargetFinder(tensor::Expressions const& expressions, tensor::Canonicaliser& canonicaliser,
               SpinContext& spins, Savings savings, Projection& projection)
      : expressions_(&expressions),
        spins_(&spins),
        savings_(savings),
        projection_(&projection),
        amplitudes_(find_amplitudes(expressions, savings, projection)),
        finder_(expressions, savings.joint_spins, projection.weights),
        families_(expressions, canonicaliser, spins.moves, savings.joint_spins) {}

  std::vector<Family> run(std::vector<Value>& values) {
    double count = 0;
    for (auto const& table : amplitudes_.tables) {
      count += 1.0 * topologies_of(table.pairs).size() * amplitudes_.labels[table.sink].size() *
               amplitudes_.labels[table.source].size();
    }
    check_size(count, "diagrams that differ in more than their spins");
    for (auto const& table : amplitudes_.tables) add_terms(table);
    auto families = std::move(families_.all());
    std::erase_if(families, [](Family const& family) { return family.targets.empty(); });
    std::vector<tensor::SetId> sets(values_);
    values.resize(values_);
    for (auto const& family : families) {
      for (auto const [value, set] : family.targets) {
        sets[value] = set;
        values[value].size = spins_->sets[set].size();
      }
    }
    locate_selections(sets);
    return families;
  }

 private:
  /// The spins of a factor's pieces, on the vertices of its family.
  struct Selection {
    std::vector<ScaledIndex> choices;  // the first has the scale 1
    tensor::SetId set = 0;
  };

  /// A topology, with each factor's selection under each placement that has been met.
  struct Known : Topology {
    std::vector<std::vector<std::optional<tensor::ScaledSum>>> selections;
    std::size_t largest = 0;
  };

  /// Diagrams that differ only in the labels of their largest factor.
  struct Term {
    struct Part {
      std::uint32_t selection = 0, enrolment = 0;
    };

    Known const* topology = nullptr;
    std::vector<Part> factors;  // of the first diagram
    tensor::Sum labels;         // of the largest factor
  };

  std::vector<Known>& topologies_of(tensor::SetId pairs) {
    auto const [at, is_new] = topologies_.try_emplace(pairs);
    if (!is_new) return at->second;
    for (auto& topology : finder_.find(amplitudes_, pairs)) {
      auto const slots = [&](auto const& pieces) {
        return expressions_->shapes[expressions_->pieces[pieces.front()].shape].slots();
      };
      std::size_t const factors = topology.pieces.size();
      std::size_t const largest =
          std::ranges::max_element(topology.pieces, {}, slots) - topology.pieces.begin();
      at->second.push_back({std::move(topology), {}, largest});
      at->second.back().selections.resize(factors);
    }
    return at->second;
  }

  tensor::ScaledSum select(std::vector<std::uint32_t> const& pieces,
                           tensor::Placement const& placement) {
    tensor::Sum list;
    std::vector<std::uint32_t> choices;
    for (auto const piece : pieces) {
      auto& [index, value] = list.emplace_back(tensor::SumEntry{tensor::index_of(list.size()), 1});
      tensor::Spins placed{};
      for (int k = 0; k < placement.count; ++k) {
        int const vertex = placement.vertices[k];
        auto const [table, scale] =
            spins_->moves.moved(expressions_->pieces[piece].spins[vertex], placement.orders[vertex],
                                placement.conjugate);
        placed[k] = table;
        value *= scale;
      }
      choices.push_back(spins_->id_of(placed, placement.count));
      std::copy_n(tensor::index_of(choices.back()).begin(), 2, index.begin() + 2);
    }
    auto const found = selection_ids_.intern(std::move(list));
    if (found.id == selections_.size()) {
      Selection& selection = selections_.emplace_back(Selection{{}, spins_->sets.of(choices)});
      for (std::size_t k = 0; k < choices.size(); ++k)
        selection.choices.push_back({choices[k], selection_ids_[found.id][k].value});
    }
    return found;
  }

  void add_term(Known& topology, tensor::SumEntry const& labels) {
    key_.assign({topology.weights, std::uint32_t(topology.largest),
                 savings_.momentum_sums ? 0 : std::uint32_t(term_ids_.size())});
    Complex coefficient = labels.value * topology.scale;
    parts_.clear();
    for (std::size_t k = 0; k < topology.pieces.size(); ++k) {
      auto const& piece = expressions_->pieces[topology.pieces[k].front()];
      std::uint32_t const id = families_.enrol(piece, labels.index, coefficient);
      auto const& enrolment = families_.enrolment(id);
      auto const& placements = families_.placements(piece.shape);
      topology.selections[k].resize(placements.size());
      auto& selection = topology.selections[k][enrolment.placement];
      if (!selection) selection = select(topology.pieces[k], placements[enrolment.placement]);
      coefficient *= conjugate_if(enrolment.conjugate, selection->scale);
      parts_.push_back({selection->id, id});
      std::uint32_t const family = 2 * enrolment.family + enrolment.conjugate;
      key_.insert(key_.end(), {selection->id, k == topology.largest ? family : id});
    }
    auto const [id, is_new] = term_ids_.intern(key_);
    if (id == terms_.size()) terms_.emplace_back();
    if (is_new) {
      terms_[id].topology = &topology;
      terms_[id].factors = parts_;
      terms_[id].labels.clear();
    }
    auto const& enrolment = families_.enrolment(parts_[topology.largest].enrolment);
    terms_[id].labels.push_back(
        {enrolment.labels.index,
         enrolment.labels.value * conjugate_if(enrolment.conjugate, coefficient)});
  }

  /// Returns the scale that the factor leaves to its term.
  Complex add_factor(std::uint32_t family_id, bool conjugate, tensor::Sum const& labels,
                     std::uint32_t selection) {
    Family& family = families_.all()[family_id];
    auto const [id, scale] = family.labels.intern(labels);
    if (id == family.targets.size()) family.targets.push_back({values_++});
    Target& target = family.targets[id];
    target.spins = spins_->sets.join(target.spins, selections_[selection].set);
    projection_->factors.push_back({target.value, selection, conjugate});
    return conjugate_if(conjugate, scale);
  }

  void add_terms(AmplitudeTable const& table) {
    term_ids_ = {};
    auto& topologies = topologies_of(table.pairs);
    for (auto const& sink : amplitudes_.labels[table.sink]) {
      for (auto const& source : amplitudes_.labels[table.source]) {
        tensor::SumEntry labels{sink.index, sink.value * source.value};
        for (int k = tensor::first_source_position; k < tensor::max_vertices; ++k)
          labels.index[k] = source.index[k];
        for (auto& topology : topologies) add_term(topology, labels);
      }
    }
    for (std::uint32_t id = 0; id < term_ids_.size(); ++id) {
      auto& [topology, factors, labels] = terms_[id];
      tensor::tidy(labels);
      if (labels.empty()) continue;
      AmplitudeTerm term{1, table.first, topology->weights,
                         std::uint32_t(projection_->factors.size())};
      for (std::size_t k = 0; k < factors.size(); ++k) {
        auto const& own = families_.enrolment(factors[k].enrolment);
        term.coefficient *= add_factor(own.family, own.conjugate,
                                       k == topology->largest ? labels : tensor::Sum{own.labels},
                                       factors[k].selection);
      }
      projection_->terms.push_back(term);
    }
  }

  /// Only now is it known where a value keeps each choice of spins.
  void locate_selections(std::vector<tensor::SetId> const& sets) {
    tensor::Interner ids;
    for (auto& factor : projection_->factors) {
      auto const [id, is_new] = ids.intern(std::array{factor.selection, sets[factor.value]});
      if (is_new) {
        for (auto& choice :
             projection_->selections.emplace_back(selections_[factor.selection].choices))
          choice.index = spins_->sets.position(sets[factor.value], choice.index);
      }
      factor.selection = id;
    }
  }

  tensor::Expressions const* expressions_;
  SpinContext* spins_;
  Savings savings_;
  Projection* projection_;
  Amplitudes amplitudes_;
  TopologyFinder finder_;
  Families families_;
  std::map<tensor::SetId, std::vector<Known>> topologies_;
  tensor::SumTable selection_ids_;  // indexed by a number in the list, and then by its choice
  std::vector<Selection> selections_;
  std::uint32_t values_ = 0;

  // Of one table of amplitudes.
  tensor::Interner term_ids_;
  std::vector<Term> terms_;
  std::vector<Term::Part> parts_;
  std::vector<std::uint32_t> key_;
};
}  // namespace

std::vector<Family> find_targets(tensor::Expressions const& expressions,
                                 tensor::Canonicaliser& canonicaliser, SpinContext& spins,
                                 Savings savings, Dag& dag) {
  auto projection = std::make_shared<Projection>();
  dag.projection = projection;
  return TargetFinder(expressions, canonicaliser, spins, savings, *projection).run(dag.values);
}
}  // namespace quarkloom::graph
