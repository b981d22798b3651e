#include "study/three_point/currents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "tensor/sum.hpp"
#include "wick/diagram_labels.hpp"

namespace quarkloom::study {
namespace {
/// The quark whose loops do not cancel among these flavors, if there is one.
std::optional<int> quark_with_loops(physics::FlavorMatrix const& flavors,
                                    wick::Quarks const& quarks) {
  std::map<int, tensor::Tally> traces;
  for (auto const& [pair, weight] : flavors) {
    if (pair[0] == pair[1]) traces[quarks.of_flavor[pair[0]]].add(weight);
  }
  for (auto const& [quark, trace] : traces) {
    if (!trace.cancels()) return quark;
  }
  return {};
}

/// A loop is a factor of the two-point function, and so vanishes with that.
void check_loops(deck::ThreePoint const& correlator, wick::Matrix const& operators,
                 deck::Deck const& deck, wick::Quarks const& quarks, Problems& problems) {
  for (auto const& [name, current] : correlator.currents) {
    for (auto const& [bilinear, flavors] : current) {
      auto const quark = quark_with_loops(flavors, quarks);
      if (!quark) continue;
      auto const diagrams = wick::expand({operators}, quarks).diagrams;
      if (std::ranges::max(diagrams) == 0) return;
      problems.add(
          {correlator.place,
           fmt::format(
               "in the correlator {}, the current {} closes on itself in a loop of the quark {}",
               printable(correlator.name), name, deck.quarks[*quark].name),
           "add connected: true to leave those diagrams out, or use flavors whose loops cancel"});
      return;
    }
  }
}

bool are_equal(physics::FlavorMatrix const& a, physics::FlavorMatrix const& b) {
  return std::ranges::equal(a, b, [](auto const& x, auto const& y) {
    return x.first == y.first && tensor::equal_to_rounding(x.second, y.second);
  });
}

/// The one among `forms` that equals flavors / scale.
physics::FlavorMatrix const* find_or_add(physics::FlavorMatrix flavors, Complex scale,
                                         std::deque<physics::FlavorMatrix>& forms) {
  for (auto& [pair, weight] : flavors) weight /= scale;
  auto const known =
      std::ranges::find_if(forms, [&](auto const& each) { return are_equal(each, flavors); });
  return known != forms.end() ? &*known : &forms.emplace_back(std::move(flavors));
}
}  // namespace

Currents::Currents(deck::Deck const& deck, std::vector<wick::Matrix> const& operators,
                   wick::Quarks const& quarks, wick::Options const& options,
                   wick::Expansion& expansion, Problems& problems)
    : deck_(&deck), diagrams_(deck.three_point.size()) {
  // Until the roles are known, a term's is the matrix with all of them.
  std::deque<physics::FlavorMatrix> forms;
  std::vector<wick::Matrix> matrices;
  std::vector<std::size_t> owners;
  for (std::size_t k = 0; k < deck.three_point.size(); ++k) {
    auto const& correlator = deck.three_point[k];
    if (!correlator.is_connected) check_loops(correlator, operators[k], deck, quarks, problems);
    std::map<physics::FlavorMatrix const*, std::size_t> own;
    for (auto const& [name, current] : correlator.currents) {
      auto& block = blocks_.emplace_back(
          Block{k, blocks_.empty() ? 0 : elements(),
                correlator.operators.sinks.size() * correlator.operators.sources.size()});
      for (auto const& [bilinear, flavors] : current) {
        Complex const scale = flavors.begin()->second;
        auto const* const form = find_or_add(flavors, scale, forms);
        if (own.try_emplace(form, matrices.size()).second) {
          matrices.push_back({operators[k].sinks, operators[k].sources, form});
          owners.push_back(k);
        }
        block.terms.push_back({own[form], bilinear, scale});
      }
    }
  }
  expansion = wick::expand(matrices, quarks, options);

  std::vector<std::vector<std::size_t>> roles_of(matrices.size());
  for (std::size_t output = 0, k = 0; k < matrices.size(); ++k) {
    for (std::size_t n = matrices[k].sinks.size() * matrices[k].sources.size(); n > 0; --n)
      diagrams_[owners[k]] += expansion.diagrams[output++];
  }
  for (auto const& [whole, matrix, input, is_mirrored] : wick::part_by_inserted_line(expansion)) {
    roles_of[whole].push_back(roles_.size());
    roles_.push_back(
        {matrix, input, std::get<wick::InsertedSource>(expansion.sources[input]), is_mirrored});
  }
  for (auto& block : blocks_) {
    for (auto const& [whole, bilinear, scale] : std::exchange(block.terms, {})) {
      for (auto const role : roles_of[whole]) block.terms.push_back({role, bilinear, scale});
    }
  }
}
}  // namespace quarkloom::study
