// Outputs store these names and values, so changing one would make finished work look different.
#include "driver/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "core/digest.hpp"
#include "driver/sampled_record.hpp"

namespace quarkloom::driver {
namespace {
constexpr std::size_t most_differences_named = 6;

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
}  // namespace

io::Identity identify_deck(Study const& study) {
  auto const& deck = study.deck();
  io::Identity identity{{"the source times", listed(deck.sources.values)},
                        {"the separations", listed(deck.separations.values)}};
  auto const names = [&](std::vector<int> const& indices) {
    std::string text;
    for (int const index : indices) {
      auto const& op = deck.operators[index];
      text += op.name + ' ';
      auto& digest = identity["the operator " + op.name];
      if (digest.empty()) digest = digest_of(op.value, deck);
    }
    return text;
  };
  for (auto const& correlator : deck.correlators) {
    identity["the list of correlators"] += correlator.name + '/';
    identity["the correlator " + correlator.name] =
        (Digest() << names(correlator.sinks) << names(correlator.sources)).hex();
  }
  identity["the list of correlators"] = (Digest() << identity["the list of correlators"]).hex();
  for (auto const& [name, quark] : deck.flavors) {
    if (!study.uses_flavor(name)) continue;
    identity["g5_hermitian of flavor " + name] = deck.quarks[quark].g5_hermitian ? "true" : "false";
    if (auto const& layout = deck.quarks[quark].layout;
        layout.format != physics::InputFormat::quarkloom) {
      identity["time_boundary of flavor " + name] = name_of(layout.boundary);
    }
  }
  if (auto const& momenta = deck.elementals_layout.momenta; !momenta.empty()) {
    Digest digest;
    for (auto const& p : momenta) digest << listed(p);
    identity["the momenta of the elementals"] = digest.hex();
  }
  if (deck.vectors) identity["the number of vectors"] = std::to_string(*deck.vectors);
  return identity;
}

io::Identity with_config(io::Identity deck, int config) {
  deck["the configuration"] = std::to_string(config);
  return deck;
}

io::Identity with_geometry(io::Identity deck, io::Geometry const& geometry) {
  auto const& [nt, vectors, boundary] = geometry;
  deck["the number of vectors"] = std::to_string(vectors);
  deck["the time extent and boundary"] = fmt::format("{} {}", nt, static_cast<int>(boundary));
  return deck;
}

io::Identity with_source(io::Identity deck, io::Geometry const& geometry, point::Triple box,
                         std::array<int, 4> source) {
  deck["the lattice and boundary"] =
      fmt::format("{} {} {}", fmt::join(box, " "), geometry.nt, name_of(geometry.boundary));
  deck["the source position"] = fmt::format("{}", fmt::join(source, " "));
  return deck;
}

point::Triple box_of(io::Identity const& identity) {
  point::Triple box{};
  if (auto const entry = identity.find("the lattice and boundary"); entry != identity.end())
    std::istringstream(entry->second) >> box[0] >> box[1] >> box[2];
  return box;
}

io::Identity common_part(io::Identity identity) {
  std::erase_if(identity, [](auto const& entry) {
    auto const& name = entry.first;
    return name == "the configuration" || name == "the source position" ||
           is_sampled_fingerprint(name);
  });
  return identity;
}

std::optional<std::string> difference(io::Identity const& wanted, io::Identity const& found) {
  std::vector<std::string> names;
  for (auto const& [name, value] : wanted) {
    auto const other = found.find(name);
    if (other == found.end() || other->second != value) names.push_back(name);
  }
  if (names.empty()) return {};
  if (names.size() > most_differences_named) {
    names.resize(most_differences_named);
    names.emplace_back("more");
  }
  return fmt::format("{}", fmt::join(names, ", "));
}
}  // namespace quarkloom::driver
