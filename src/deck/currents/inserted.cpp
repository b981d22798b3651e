#include <fmt/format.h>

#include <algorithm>

#include "deck/currents/currents.hpp"
#include "deck/expression.hpp"
#include "deck/integers.hpp"
#include "deck/names.hpp"
#include "deck/path_pattern.hpp"
#include "deck/propagators.hpp"

namespace quarkloom::deck {
namespace {
std::optional<std::array<int, 2>> read_quark_pair(YamlEntry const* entry, Deck const& deck,
                                                  Faults& faults) {
  auto const items = entry != nullptr ? read_list(*entry, "[light, light]", faults) : std::nullopt;
  if (!items) return {};
  if (items->size() != 2) {
    faults.add(entry->line, fmt::format("\"quarks\" needs 2 names, not {}", items->size()),
               "name the quark of the current's antiquark field, and then that of its quark field");
    return {};
  }
  std::vector<std::string_view> names;
  names.reserve(deck.quarks.size());
  for (auto const& quark : deck.quarks) names.emplace_back(quark.name);
  std::array<int, 2> quarks{};
  for (std::size_t k = 0; k < quarks.size(); ++k) {
    auto const& name = (*items)[k].value->text;
    quarks.at(k) = static_cast<int>(std::ranges::find(names, name) - names.begin());
    if (quarks.at(k) < std::ssize(names)) continue;
    faults.add(entry->line, "unknown quark " + quote(name),
               suggest(name, names, "name an entry of quarks, not a flavor"));
    return {};
  }
  return quarks;
}

void read_gamma(YamlEntry const& entry, Inserted& inserted, Faults& faults) {
  Algebra algebra;
  auto const value =
      algebra.multiply(physics::unit_matrix(), evaluate(entry.value->text, {}, algebra).value);
  auto const* matrix = std::get_if<physics::SpinMatrix>(&value);
  auto const shares =
      physics::in_gamma_products(matrix != nullptr ? *matrix : physics::SpinMatrix{});
  if (shares.size() != 1) {
    faults.add(entry.line, "\"gamma\" is " + describe(*entry.value),
               "write a multiple of one product of gamma matrices, such as i*g3*g5");
    return;
  }
  std::tie(inserted.bilinear.gamma, inserted.factor) = *shares.begin();
}

void read_inserted_propagator(Record const& record, Deck const& deck, Inserted& inserted,
                              Faults& faults) {
  if (record.require("propagator", "\"fh_{cfg}.h5\"") != nullptr)
    inserted.propagator = read_propagator(record, deck, faults);
  if (auto const* gamma = record.require("gamma", "g3*g5")) read_gamma(*gamma, inserted, faults);
  if (auto const* momentum = record.require("momentum", "[0, 0, 0]")) {
    auto const components = read_tuple(*momentum, any_integer, "[0, 0, 1]", faults);
    if (components.size() == 3) {
      std::ranges::copy(components, inserted.bilinear.momentum.begin());
    } else if (!components.empty()) {
      faults.add(momentum->line, "\"momentum\" needs 3 components", "write it like [0, 0, 1]");
    }
  }
  auto const* kernel = record.find("kernel");
  inserted.bilinear.kernel = kernel != nullptr ? kernel->value->text : physics::local_kernel;
  if (kernel != nullptr)
    (void)check_identifier(inserted.bilinear.kernel, "kernel", kernel->line, faults);
  if (auto const* time = record.find("insertion"))
    inserted.time = read_integer(*time, any_integer, faults);
}
}  // namespace

void read_inserted(YamlEntry const& section, Deck& deck, Faults& faults) {
  std::string_view const example =
      deck.point_to_all
          ? "{quarks: [light, light], gamma: g4, momentum: [0, 0, 0], propagator: \"fh_{cfg}.h5\"}"
          : "{quarks: [light, light], perambulators: \"light_light_{cfg}.h5\"}";
  if (!expect(section, Node::Kind::list, fmt::format("[{}]", example), faults)) return;
  for (YamlEntry entry : section.value->entries) {
    entry.key = "an entry of inserted";
    if (!expect(entry, Node::Kind::map, example, faults)) continue;
    std::size_t const earlier = faults.count();
    using Keys = std::vector<std::string_view>;
    Record const record(entry, entry.key,
                        deck.point_to_all ? Keys{"quarks", "gamma", "momentum", "kernel",
                                                 "insertion", "propagator", "dataset"}
                                          : Keys{"quarks", "perambulators"},
                        faults);
    Inserted inserted{.place = faults.place(entry.line)};
    auto const quarks = read_quark_pair(record.require("quarks", "[light, light]"), deck, faults);
    if (deck.point_to_all) {
      read_inserted_propagator(record, deck, inserted, faults);
    } else if (auto const* path = record.require("perambulators", "\"light_light_{cfg}.h5\"")) {
      inserted.perambulators = read_path(*path, deck, faults);
    }
    if (!quarks || faults.count() > earlier) continue;
    inserted.quarks = *quarks;
    if (auto const* other = deck.find_inserted(inserted.quarks, inserted.bilinear, inserted.time)) {
      faults.add(entry.line, "these inserted lines are named at " + other->place + " too",
                 "list them once");
    } else {
      deck.inserted.push_back(std::move(inserted));
    }
  }
}

Inserted const* Deck::find_inserted(std::array<int, 2> pair, physics::Bilinear const& bilinear,
                                    std::optional<int> time) const {
  auto const found = std::ranges::find_if(inserted, [&](Inserted const& each) {
    return each.quarks == pair &&
           (!point_to_all || (each.bilinear == bilinear && each.time == time));
  });
  return found == inserted.end() ? nullptr : &*found;
}
}  // namespace quarkloom::deck
