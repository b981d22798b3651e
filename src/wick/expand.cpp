#include "wick/expand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/machine.hpp"
#include "wick/pairings.hpp"
#include "wick/patterns.hpp"
#include "wick/topologies.hpp"

namespace quarkloom::wick {
namespace {
using physics::Side;
using tensor::Diagram;
using IdPair = std::pair<std::uint32_t, std::uint32_t>;

/// Adds up equal diagrams, and drops those that cancel.
void merge(std::vector<Diagram>& diagrams) {
  std::ranges::stable_sort(diagrams, {}, &Diagram::product);
  std::size_t kept = 0;
  for (std::size_t k = 0; k < diagrams.size();) {
    std::uint32_t const product = diagrams[k].product;
    tensor::Tally tally;
    for (; k < diagrams.size() && diagrams[k].product == product; ++k)
      tally.add(diagrams[k].coefficient);
    if (!tally.cancels()) diagrams[kept++] = {tally.total(), product};
  }
  diagrams.resize(kept);
  diagrams.shrink_to_fit();
}

void check_limit(double count, double limit, char const* what) {
  if (count > limit) throw LimitError(fmt::format("more than {:.0f} {}", limit, what));
}

class Expander {
 public:
  Expander(std::vector<Matrix> const& matrices, Quarks const& quarks, Options const& options,
           tensor::Expressions& expressions)
      : expressions_(&expressions),
        moves_(expressions.spins),
        sources_(expressions.catalog, quarks, elementals_of(matrices), options.use_symmetry,
                 options.derivatives),
        patterns_(sources_, expressions, moves_, options.by_line_counts),
        topologies_(expressions, moves_) {
    for (auto const& [sinks, sources, current] : matrices)
      expressions.matrices.push_back(
          {ids_of(sinks, Side::sink, current), ids_of(sources, Side::source)});
  }

  [[nodiscard]] std::vector<Source> const& sources() const { return sources_.all(); }

  /// Each stage is counted before it is done, so that a hopeless deck is refused at once.
  void run() {
    auto const pairs = pattern_pairs();
    double pairings = 0;
    for_each_term_pair(pairs, [&](IdPair terms, Complex) {
      if (!topologies_of_.try_emplace(contents_of(terms)).second) return;
      auto const [sink, source] = contents_of(terms);
      double const count = count_pairings(patterns_.content(sink), patterns_.content(source));
      check_limit(pairings += std::max(count, 1.0), max_pairings, "pairings of quarks");
    });
    for (auto& [contents, list] : topologies_of_) {
      for_each_pairing(patterns_.content(contents.first), patterns_.content(contents.second),
                       sources_, [&, &found = list](double weight, tensor::Network const& network) {
                         found.push_back({topologies_.id_of(network), weight});
                       });
    }
    double terms = 0;
    for_each_term_pair(pairs, [&](IdPair pair, Complex) {
      terms += 1.0 * topologies_of_.at(contents_of(pair)).size();
    });
    check_limit(terms, max_terms, "Wick terms");
    check_limit(terms, std::min(available_memory(), available_address_space()) / bytes_per_term,
                "Wick terms, which is all that the free memory holds");
    for (auto const& pair : pairs) add_diagrams(pair);
  }

 private:
  struct WeightedTopology {
    std::uint32_t topology;
    double weight;
  };

  std::vector<std::uint32_t> ids_of(std::vector<physics::Operator const*> const& list, Side side,
                                    physics::FlavorMatrix const* current = nullptr) {
    std::vector<std::uint32_t> ids;
    for (auto const* op : list) {
      auto const [at, is_new] =
          operator_ids_.try_emplace({op, side, current}, operator_ids_.size());
      if (is_new) expressions_->operators.push_back(patterns_.monomials(*op, side, current));
      ids.push_back(at->second);
    }
    return ids;
  }

  [[nodiscard]] std::vector<tensor::PatternPair> pattern_pairs() const {
    auto const count_terms = [&](std::vector<std::uint32_t> const& patterns) {
      double count = 0;
      for (auto const pattern : patterns) count += 1.0 * patterns_.terms_of(pattern).size();
      return count;
    };
    std::set<std::array<std::vector<std::uint32_t>, 2>> lists;
    double terms = 0;
    for (auto const& [sinks, sources] : expressions_->matrices) {
      auto const [at, is_new] =
          lists.insert({expressions_->patterns_of(sinks), expressions_->patterns_of(sources)});
      if (is_new) terms += count_terms((*at)[0]) * count_terms((*at)[1]);
    }
    check_limit(terms, max_terms, "Wick terms");
    std::vector<tensor::PatternPair> pairs;
    for (auto const& [sinks, sources] : lists) {
      for (auto const sink : sinks) {
        for (auto const source : sources) pairs.emplace_back(sink, source);
      }
    }
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return pairs;
  }

  template <class Visit>
  void for_each_term_pair(std::span<tensor::PatternPair const> pairs, Visit visit) const {
    for (auto const& [sink, source] : pairs) {
      auto const source_terms = patterns_.terms_of(source);
      for (auto const& [left, a] : patterns_.terms_of(sink)) {
        for (auto const& [right, b] : source_terms) visit(IdPair{left, right}, a * b);
      }
    }
  }

  [[nodiscard]] IdPair contents_of(IdPair terms) const {
    return {patterns_.term(terms.first).content, patterns_.term(terms.second).content};
  }

  /// Several patterns may have a term in common.
  std::vector<Diagram> const& diagrams_of(IdPair terms) {
    auto const [at, is_new] = diagrams_of_.try_emplace(terms);
    if (!is_new) return at->second;
    Vertices vertices;
    int count = 0;
    for (auto const id : {terms.first, terms.second}) {
      auto const& [content, spins, positions] = patterns_.term(id);
      for (std::size_t k = 0; k < spins.size(); ++k, ++count) {
        vertices.spins.at(count) = spins[k];
        vertices.positions.at(count) = positions[k];
        if (patterns_.content(content)[k].is_antisymmetric)
          vertices.antisymmetric |= tensor::bit(count);
      }
    }
    for (auto const [topology, weight] : topologies_of_.at(contents_of(terms))) {
      if (auto const diagram = topologies_.fill(topology, vertices))
        at->second.push_back({weight * diagram->coefficient, diagram->product});
    }
    merge(at->second);
    return at->second;
  }

  void add_diagrams(tensor::PatternPair patterns) {
    std::vector<Diagram> found;
    for_each_term_pair({&patterns, 1}, [&](IdPair terms, Complex scale) {
      for (auto const& [coefficient, product] : diagrams_of(terms))
        found.push_back({scale * coefficient, product});
    });
    merge(found);
    if (!found.empty()) expressions_->diagrams.emplace(patterns, std::move(found));
  }

  tensor::Expressions* expressions_;
  tensor::SpinMoves moves_;
  Sources sources_;
  Patterns patterns_;
  Topologies topologies_;
  std::map<std::tuple<physics::Operator const*, Side, physics::FlavorMatrix const*>, std::uint32_t>
      operator_ids_;
  std::map<IdPair, std::vector<WeightedTopology>> topologies_of_;  // two contents
  std::map<IdPair, std::vector<Diagram>> diagrams_of_;             // two terms
};

/// For each order of the ports, what becomes of each label that an operator has.
std::vector<std::vector<tensor::SignedLabel>> reordered_labels(
    tensor::Expressions const& expressions) {
  std::vector<std::vector<tensor::SignedLabel>> variants(tensor::port_orders.size());
  for (auto const& monomials : expressions.operators) {
    for (auto const& monomial : monomials) {
      for (auto const label : monomial.labels) {
        int const orders =
            label == 0 ? 0 : tensor::count_orders(expressions.catalog.input_of(label).rank);
        for (int order = 0; order < orders; ++order) {
          variants[order].resize(std::max<std::size_t>(variants[order].size(), label + 1));
          variants[order][label] = expressions.catalog.moved(label, order, false);
        }
      }
    }
  }
  return variants;
}

std::vector<bool> needed_lines(tensor::Expressions const& expressions) {
  std::vector<bool> needed(expressions.catalog.inputs().size());
  for (auto const piece : expressions.pieces_in_use()) {
    for (auto const& line : expressions.shapes[expressions.pieces[piece].shape].lines)
      needed[line.input] = true;
  }
  return needed;
}
}  // namespace

physics::Operator const& unit_operator() {
  static physics::Operator const unit{{physics::OperatorTerm{1, {}}}};
  return unit;
}

std::set<physics::Elemental> elementals_of(std::vector<Matrix> const& matrices) {
  std::set<physics::Operator const*> operators;
  for (auto const& [sinks, sources, current] : matrices) {
    operators.insert(sinks.begin(), sinks.end());
    operators.insert(sources.begin(), sources.end());
  }
  std::set<physics::Elemental> elementals;
  for (auto const* op : operators) {
    for (auto const& term : op->terms) {
      for (auto const& vertex : term.vertices) elementals.insert(vertex.elemental);
    }
  }
  return elementals;
}

Expansion expand(std::vector<Matrix> const& matrices, Quarks const& quarks,
                 Options const& options) {
  Expansion expansion;
  auto& expressions = expansion.expressions;
  Expander expander(matrices, quarks, options, expressions);
  expander.run();
  expressions.variants = reordered_labels(expressions);
  expansion.sources = expander.sources();
  expansion.needed = needed_lines(expressions);
  for (auto const& [sinks, sources] : expressions.matrices) {
    for (auto const sink : sinks) {
      for (auto const source : sources)
        expansion.diagrams.push_back(expressions.count_diagrams(sink, source));
    }
  }
  return expansion;
}
}  // namespace quarkloom::wick
