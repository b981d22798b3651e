#include "study/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "deck/path_pattern.hpp"

namespace quarkloom::study {
namespace {
using Momenta = std::vector<physics::Momentum>;

Momenta total_momenta(physics::Operator const& op) {
  std::set<physics::Momentum> all;
  for (auto const& term : op.terms) all.insert(physics::total_momentum(term));
  return {all.begin(), all.end()};
}

void compare_momenta(deck::Deck const& deck, deck::Correlator const& correlator,
                     std::vector<Momenta> const& momenta, std::vector<Problem>& found) {
  std::size_t count = 0;
  std::string first;
  for (auto const& [sinks, sources] : correlator.matrices()) {
    for (int const sink : sinks) {
      for (int const source : sources) {
        if (std::ranges::find_first_of(momenta[sink], momenta[source]) != momenta[sink].end() ||
            count++ > 0)
          continue;
        first = fmt::format("the sink {} has the momentum {}, but the source {} has {}",
                            deck.operators[sink].name, list_momenta(momenta[sink], 3),
                            deck.operators[source].name, list_momenta(momenta[source], 3));
      }
    }
  }
  if (count == 0) return;
  found.push_back({correlator.place,
                   fmt::format("in the correlator {}, {}, so that element{} is only noise",
                               printable(correlator.name), first,
                               count > 1 ? fmt::format(", like {} more,", count - 1) : ""),
                   "give both the same total momentum: the program conjugates the source"});
}

/// A current may serve only some elements, but each should serve one.
void compare_momenta(deck::ThreePoint const& correlator, std::vector<Momenta> const& momenta,
                     std::vector<Problem>& found) {
  auto const of_side = [&](std::vector<int> const& operators) {
    std::set<physics::Momentum> all;
    for (int const index : operators) all.insert(momenta[index].begin(), momenta[index].end());
    return all;
  };
  auto const sources = of_side(correlator.operators.sources);
  std::set<physics::Momentum> transfers;
  for (auto const& sink : of_side(correlator.operators.sinks)) {
    for (auto const& source : sources)
      transfers.insert({source[0] - sink[0], source[1] - sink[1], source[2] - sink[2]});
  }
  for (auto const& [name, current] : correlator.currents) {
    if (std::ranges::any_of(
            current, [&](auto const& term) { return transfers.contains(term.first.momentum); }))
      continue;
    found.push_back({correlator.place,
                     fmt::format("in the correlator {}, the current {} conserves momentum in no "
                                 "element, and so gives only noise",
                                 printable(correlator.name), name),
                     "give it the source's momentum less the sink's: " +
                         list_momenta({transfers.begin(), transfers.end()})});
    return;
  }
}
}  // namespace

std::vector<Problem> find_slips(deck::Deck const& deck) {
  auto found = deck::find_shell_words(deck);
  // A point source has every momentum.
  if (deck.point_to_all) return found;
  std::vector<Momenta> momenta;
  momenta.reserve(deck.operators.size());
  for (auto const& op : deck.operators) momenta.push_back(total_momenta(op.value));
  for (auto const& correlator : deck.correlators) compare_momenta(deck, correlator, momenta, found);
  for (auto const& correlator : deck.three_point) compare_momenta(correlator, momenta, found);
  for (auto const& quark : deck.quarks) {
    if (quark.g5_hermitian || deck.backward.place.empty()) continue;
    found.push_back({deck.backward.place,
                     fmt::format("the quark {} is not g5-hermitian, so a reflection of time may be "
                                 "no symmetry of its action",
                                 quark.name),
                     "with a twisted mass or a chemical potential, keep backward sources in a deck "
                     "of their own"});
  }
  return found;
}
}  // namespace quarkloom::study
