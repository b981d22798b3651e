#include "study/operator_traits.hpp"

#include <algorithm>

#include "study/study.hpp"

namespace quarkloom::study {
namespace {
template <class Test>
VacuumOperators paired(deck::Deck const& deck, bool with_averages, Test const& passes) {
  VacuumOperators found;
  for (std::size_t k = 0; k < deck.correlators.size(); ++k) {
    auto const& correlator = deck.correlators[k];
    // What has partners under the cubic group has no mean.
    if (correlator.is_channel && !correlator.partners.empty()) continue;
    for (auto matrix : correlator.matrices()) {
      std::erase_if(matrix.sinks, std::not_fn(passes));
      std::erase_if(matrix.sources, std::not_fn(passes));
      if (matrix.sinks.empty() || matrix.sources.empty()) continue;
      if (!correlator.partners.empty()) found.averages.insert(k);
      if (!correlator.partners.empty() && !with_averages) continue;
      found.sinks.insert(matrix.sinks.begin(), matrix.sinks.end());
      found.sources.insert(matrix.sources.begin(), matrix.sources.end());
    }
  }
  return found;
}

physics::Traits own_traits(deck::Deck const& deck, int index) {
  auto const& op = deck.operators[index].value;
  auto const quarks = quarks_of(deck);
  auto traits = physics::traits_of(op, quarks.of_flavor);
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
}  // namespace

VacuumOperators vacuum_operators(deck::Deck const& deck) {
  auto neutral = paired(deck, true, [&](int index) {
    return physics::has_neutral_term(deck.operators[index].value);
  });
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
  return paired(deck, false, [&](int index) { return survivors.contains(index); });
}

std::map<int, physics::Traits> traits_of(deck::Deck const& deck, VacuumOperators const& vacuum) {
  std::map<int, physics::Traits> all;
  auto const join = [&](std::vector<int> const& named, std::vector<int> const& partners) {
    for (std::size_t k = 0; k < named.size(); ++k) {
      auto const own = own_traits(deck, partners[k]);
      auto& traits = all.try_emplace(named[k], own).first->second;
      traits = {traits.baryonic || own.baryonic,
                traits.time_reversal == own.time_reversal ? own.time_reversal : 0,
                std::max(traits.thermal, own.thermal),
                vacuum.sinks.contains(named[k]) || vacuum.sources.contains(named[k])};
    }
  };
  for (auto const& correlator : deck.correlators) {
    for (auto const& [sinks, sources] : correlator.matrices()) {
      join(correlator.sinks, sinks);
      join(correlator.sources, sources);
      if (correlator.is_channel) break;
    }
  }
  for (auto const& correlator : deck.three_point) {
    for (auto const* side : {&correlator.operators.sinks, &correlator.operators.sources})
      join(*side, *side);
  }
  return all;
}
}  // namespace quarkloom::study
