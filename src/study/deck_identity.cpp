// Outputs store these values, so changing one would make finished work look different.
#include "study/deck_identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "core/digest.hpp"

namespace quarkloom::study {
namespace {
using provenance::Aspect;

/// To 12 digits of the larger part, since compilers round a deck's expressions differently.
std::string rounded(Complex z) {
  auto const part = [&](double x) { return std::abs(x) <= 1e-13 * std::abs(z) ? 0.0 : x; };
  return fmt::format("{:.12g} {:.12g}", part(z.real()), part(z.imag()));
}

std::string digest_of(physics::Operator const& op, deck::Deck const& deck) {
  std::vector<std::string> terms;
  for (auto const& term : op.terms) {
    Digest digest;
    digest << rounded(term.coefficient);
    for (auto const& [fields, spin, elemental] : term.vertices) {
      for (auto const [flavor, bar] : fields) digest << deck.flavors[flavor].name << bar;
      for (auto const value : spin) digest << (value == 0.0 ? "0" : rounded(value));
      digest << elemental.name;
      for (int const component : elemental.momentum) digest << component;
    }
    terms.push_back(digest.hex());
  }
  std::ranges::sort(terms);
  Digest digest;
  for (auto const& term : terms) digest << term;
  return digest.hex();
}

template <class List>
std::string listed(List const& list) {
  return (Digest() << fmt::format("{}", fmt::join(list, " "))).hex();
}

std::string with_currents(Digest& digest, deck::ThreePoint const& correlator,
                          deck::Deck const& deck) {
  for (auto const& [name, current] : correlator.currents) {
    std::set<std::string> terms;
    for (auto const& [bilinear, flavors] : current) {
      for (auto const& [pair, weight] : flavors)
        terms.insert(fmt::format("{} {} {} {}", name_of(bilinear), deck.flavors[pair[0]].name,
                                 deck.flavors[pair[1]].name, rounded(weight)));
    }
    digest << name << listed(terms);
  }
  digest << correlator.is_connected << listed(correlator.separations.values)
         << static_cast<int>(correlator.insertions.kind) << listed(correlator.insertions.times);
  return digest.hex();
}

void identify_quarks(Study const& study, provenance::Identity& identity) {
  auto const& deck = study.deck();
  for (auto const& [index, use] : study.pools()) {
    for (auto const& user : users_of(index, study))
      identity[{Aspect::noises, user}] =
          fmt::format("{}", fmt::join(deck.pools[index].noises, " "));
  }
  for (auto const& [name, quark, is_conjugate] : deck.flavors) {
    if (!study.uses_flavor(name)) continue;
    identity[{Aspect::g5_hermiticity, name}] = deck.quarks[quark].g5_hermitian ? "true"
                                               : is_conjugate                  ? "conjugate"
                                                                               : "false";
    if (!deck.quarks[quark].annihilates) identity[{Aspect::annihilation, name}] = "false";
    if (auto const& layout = deck.quarks[quark].layout;
        std::ranges::count(layout.format->perambulators.keys, "time_boundary") > 0) {
      identity[{Aspect::stated_boundary, name}] = name_of(layout.boundary);
    }
  }
}
}  // namespace

provenance::Identity identify_deck(Study const& study) {
  auto const& deck = study.deck();
  provenance::Identity identity{{{Aspect::separations}, listed(deck.separations.values)}};
  auto const names = [&](std::vector<int> const& indices) {
    std::string text;
    for (int const index : indices) {
      auto const& op = deck.operators[index];
      text += op.name + ' ';
      auto& digest = identity[{Aspect::hadron_operator, op.name}];
      if (digest.empty()) digest = digest_of(op.value, deck);
    }
    return text;
  };
  for (auto const& correlator : deck.correlators) {
    identity[{Aspect::correlator_list}] += correlator.name + '/';
    Digest digest;
    digest << names(correlator.sinks) << names(correlator.sources);
    for (auto const& partner : correlator.partners) {
      for (auto const* side : {&partner.sinks, &partner.sources}) {
        for (int const index : *side) digest << digest_of(deck.operators[index].value, deck);
      }
    }
    if (correlator.by_diagram) digest << "by diagram";
    identity[{Aspect::correlator, correlator.name}] = digest.hex();
  }
  for (auto const& correlator : deck.three_point) {
    identity[{Aspect::correlator_list}] += correlator.name + '/';
    Digest digest;
    digest << names(correlator.operators.sinks) << names(correlator.operators.sources);
    identity[{Aspect::correlator, correlator.name}] = with_currents(digest, correlator, deck);
  }
  identity[{Aspect::correlator_list}] = (Digest() << identity[{Aspect::correlator_list}]).hex();
  identify_quarks(study, identity);
  if (auto const& momenta = deck.elementals_layout.momenta; !momenta.empty()) {
    Digest digest;
    for (auto const& p : momenta) digest << listed(p);
    identity[{Aspect::stated_momenta}] = digest.hex();
  }
  if (deck.vectors) identity[{Aspect::vectors}] = std::to_string(*deck.vectors);
  return identity;
}

std::vector<std::string> users_of(int pool, Study const& study) {
  std::vector<std::string> users;
  for (auto const& flavor : study.flavors_of(study.deck().pools[pool].quark)) {
    for (int const kind : study.pools().at(pool).kinds)
      users.push_back(fmt::format("{}, {}", flavor, physics::line_kinds.at(kind)));
  }
  return users;
}

provenance::Identity with_config(provenance::Identity deck, Config const& config) {
  deck[{Aspect::configuration}] = std::to_string(config.number);
  if (!config.stream.empty()) deck[{Aspect::stream}] = config.stream;
  return deck;
}

provenance::Identity with_listed_sources(provenance::Identity deck,
                                         std::vector<int> const& sources) {
  deck[{Aspect::source_times}] = listed(sources);
  return deck;
}

provenance::Identity with_geometry(provenance::Identity deck, physics::Geometry const& geometry) {
  auto const& [nt, vectors, boundary] = geometry;
  deck[{Aspect::vectors}] = std::to_string(vectors);
  deck[{Aspect::time_extent}] = fmt::format("{} {}", nt, static_cast<int>(boundary));
  return deck;
}

provenance::Identity with_source(provenance::Identity deck, physics::Geometry const& geometry,
                                 point::Triple box, std::array<int, 4> source) {
  deck[{Aspect::lattice}] =
      fmt::format("{} {} {}", fmt::join(box, " "), geometry.nt, name_of(geometry.boundary));
  deck[{Aspect::source_position}] = fmt::format("{}", fmt::join(source, " "));
  return deck;
}

point::Triple box_of(provenance::Identity const& identity) {
  point::Triple box{};
  if (auto const entry = identity.find({Aspect::lattice}); entry != identity.end())
    std::istringstream(entry->second) >> box[0] >> box[1] >> box[2];
  return box;
}

}  // namespace quarkloom::study
