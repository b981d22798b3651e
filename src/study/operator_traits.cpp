#include "study/operator_traits.hpp"

#include <algorithm>

#include "study/study.hpp"

namespace quarkloom::study {
namespace {
template <class Test>
VacuumOperators paired(deck::Deck const& deck, Test const& passes) {
  VacuumOperators found;
  for (auto correlator : deck.correlators) {
    std::erase_if(correlator.sinks, std::not_fn(passes));
    std::erase_if(correlator.sources, std::not_fn(passes));
    if (correlator.sinks.empty() || correlator.sources.empty()) continue;
    found.sinks.insert(correlator.sinks.begin(), correlator.sinks.end());
    found.sources.insert(correlator.sources.begin(), correlator.sources.end());
  }
  return found;
}
}  // namespace

VacuumOperators vacuum_operators(deck::Deck const& deck) {
  auto neutral = paired(
      deck, [&](int index) { return physics::has_neutral_term(deck.operators[index].value); });
  std::set<int> candidates = std::move(neutral.sinks);
  candidates.merge(neutral.sources);
  if (candidates.empty()) return {};
  wick::Matrix matrix{{}, {&wick::unit_operator()}};
  for (int const index : candidates) matrix.sinks.push_back(&deck.operators[index].value);
  auto const expansion = wick::expand({matrix}, quarks_of(deck));
  std::set<int> survivors;
  auto diagrams = expansion.diagrams.begin();
  for (int const index : candidates) {
    if (*diagrams++ > 0) survivors.insert(index);
  }
  return paired(deck, [&](int index) { return survivors.contains(index); });
}

physics::Traits traits_of(deck::Deck const& deck, int index, VacuumOperators const& vacuum) {
  auto const& op = deck.operators[index].value;
  auto const quarks = quarks_of(deck);
  auto traits = physics::traits_of(op, quarks.of_flavor);
  traits.vacuum = vacuum.sinks.contains(index) || vacuum.sources.contains(index);
  // A twisted mass or a chemical potential breaks the reflection along with g5-hermiticity.
  for (auto const& term : op.terms) {
    for (auto const& vertex : term.vertices) {
      for (auto const field : vertex.fields) {
        if (!quarks.g5_hermitian[quarks.of_flavor[field.flavor]]) traits.time_reversal = 0;
      }
    }
  }
  return traits;
}
}  // namespace quarkloom::study
