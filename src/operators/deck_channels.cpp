// The operators go through the same text as those of `quarkloom operators`, so that the two cannot
// differ.
#include "operators/deck_channels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <set>
#include <sstream>

#include "deck/definitions.hpp"
#include "deck/entries.hpp"
#include "deck/names.hpp"
#include "operators/channel.hpp"

namespace quarkloom::operators {
namespace {
using physics::Momentum;

std::vector<Momentum> directions_of(Momentum const& momentum) {
  std::vector<Momentum> directions{momentum};
  for (auto const& g : physics::little_group({})) {
    if (std::ranges::count(directions, g(momentum)) == 0) directions.push_back(g(momentum));
  }
  return directions;
}

/// By the hadrons' p^2, so that a higher limit on those leaves the names as they were.
void give_names(std::vector<Projection>& projections, std::string const& correlator) {
  std::map<std::string, int> seen;
  for (auto& each : projections) {
    auto& [space, orbit, seed, name] = each;
    name = correlator + '_' + each.name_by_spin();
    if (!name.ends_with('_')) continue;
    name = fmt::format("{}_{}", correlator, joined_hadrons(*space, "_"));
    for (std::size_t k = 0; k < space->hadrons.size(); ++k)
      name += fmt::format("_{}", squared(orbit->momenta.at(k)));
    if (int const number = ++seen[name]; number > 1) name += fmt::format("_n{}", number);
  }
}

/// In the centre-of-mass frame, with the continuum's dispersion relation.
void apply_bound(deck::EnergyBound const& bound, Table const& table, Momentum const& total,
                 Channel& channel) {
  std::map<Multiplet const*, double> masses;
  for (auto const& [name, mass] : bound.masses) masses[&table.find(name)] = mass;
  double const unit = 2 * std::numbers::pi / bound.extent;
  channel.drop_orbits([&](ProductSpace const& space, Orbit const& orbit) {
    if (space.hadrons.size() == 1) return false;
    double energy = 0;
    for (auto momentum = orbit.momenta.begin(); auto const* hadron : space.hadrons) {
      if (!masses.contains(hadron))
        throw InputError(Problem{"--masses", fmt::format("the mass of {} is missing", hadron->name),
                                 "give one for each hadron of a product"});
      energy += std::hypot(masses[hadron], unit * std::sqrt(squared(*momentum++)));
    }
    return energy > (1 + 1e-12) * std::hypot(bound.energy, unit * std::sqrt(squared(total)));
  });
}

std::string definition_of(Multiplet const& hadron) {
  std::string text;
  for (auto const& member : hadron.components) {
    for (auto const& component : member) text += component.expression + ';';
  }
  return text;
}

class ChannelExpander {
 public:
  explicit ChannelExpander(deck::Deck& deck) : deck_(&deck) {
    for (int index = 0; auto const& flavor : deck.flavors) {
      scope_.fields[flavor.name] = {index, false};
      scope_.fields[flavor.name + "bar"] = {index++, true};
    }
    for (auto const& op : deck.operators) operator_names_.insert(op.name);
  }

  void add(deck::Channel const& written) {
    Table const& table = tables_.emplace_back(written.tables);
    std::set<Momentum> frames;
    std::set<std::string> irreps;
    std::size_t const earlier = deck_->correlators.size();
    std::optional<Momentum> empty_frame;
    for (auto const& momentum : written.momenta) {
      Channel channel({.products = written.products,
                       .twice_isospin = written.twice_isospin,
                       .twice_third = written.twice_third,
                       .momentum = momentum,
                       .max_p2 = written.max_p2,
                       .singles = written.singles,
                       .g_parity = written.g_parity},
                      table);
      if (written.is_averaged &&
          !frames.insert(physics::orientation_of(momentum)->standard).second) {
        throw InputError(Problem{
            "--momentum",
            fmt::format("({}) is a direction of an earlier momentum", fmt::join(momentum, ",")),
            "list one: the channel is averaged over all its directions"});
      }
      if (written.bound) apply_bound(*written.bound, table, momentum, channel);
      std::size_t const before = deck_->correlators.size();
      for (auto const& irrep : channel.irreps()) {
        irreps.insert(irrep.name);
        if (!written.irreps.empty() && std::ranges::count(written.irreps, irrep.name) == 0)
          continue;
        note_single_hadrons(add_correlator(written, channel, irrep, momentum), written, table);
      }
      if (deck_->correlators.size() == before) empty_frame = momentum;
    }
    for (auto const& name : written.irreps) {
      if (irreps.contains(name)) continue;
      throw InputError(
          Problem{"--irreps",
                  fmt::format("none of the channel's frames has the irrep {}", deck::quote(name)),
                  fmt::format("choose from {}", fmt::join(irreps, ", "))});
    }
    if (!empty_frame) return;
    if (deck_->correlators.size() > earlier) {
      throw InputError(
          Problem{"--momentum",
                  fmt::format("the frame ({}) has no operators", fmt::join(*empty_frame, ",")),
                  "leave it out, raise the channel's limits, or name one of that frame's irreps"});
    }
    throw InputError(Problem{
        written.place, fmt::format("the channel {} has no operators", deck::quote(written.name)),
        "check its isospin, irreps and limits, and that a product is in quotes, as in "
        "[\"pi,pi\"]"});
  }

  void add_single_hadrons() {
    for (auto const& [name, single] : singles_) {
      for (auto const& momentum : single.momenta) {
        Channel const channel(
            {.products = {name}, .momentum = momentum, .max_p2 = squared(momentum)}, *single.table);
        for (auto const& irrep : channel.irreps()) {
          // A channel of that hadron alone may have its name.
          auto const own = std::ranges::find(deck_->channels, name, &deck::Channel::name);
          if (own != deck_->channels.end() && own->products == std::vector{name} &&
              has_correlator(name_of(name, momentum, irrep)))
            continue;
          (void)add_correlator(
              {.name = name, .place = single.place, .is_averaged = single.is_averaged}, channel,
              irrep, momentum);
        }
      }
    }
  }

 private:
  struct Single {
    Table const* table;
    std::string place;
    bool is_averaged = false;
    std::set<Momentum> momenta{Momentum{}};  // standard ones
  };

  static std::string name_of(std::string const& channel, Momentum const& momentum,
                             physics::Irrep const& irrep) {
    return fmt::format("{}_P{}_{}", channel, momentum_in_name(momentum), irrep.name);
  }

  [[nodiscard]] bool has_correlator(std::string const& name) const {
    return std::ranges::count(deck_->correlators, name, &deck::Correlator::name) > 0 ||
           std::ranges::count(deck_->three_point, name, &deck::ThreePoint::name) > 0;
  }

  std::vector<Projection> add_correlator(deck::Channel const& written, Channel const& channel,
                                         physics::Irrep const& irrep, Momentum const& momentum) {
    auto projections = channel.projections(irrep);
    if (projections.empty()) return projections;
    deck::Correlator correlator{.name = name_of(written.name, momentum, irrep),
                                .place = written.place,
                                .by_diagram = written.by_diagram,
                                .is_channel = true};
    give_names(projections, correlator.name);
    auto const require_free = [&](bool is_free, std::string const& name) {
      if (is_free) return;
      throw InputError(
          Problem{written.place,
                  fmt::format("the channel needs the name {}, which is taken", deck::quote(name)),
                  "rename the channel, or whatever else has that name"});
    };
    require_free(!has_correlator(correlator.name), correlator.name);
    for (auto const& each : projections)
      require_free(operator_names_.insert(each.name).second, each.name);

    for (auto const& direction :
         written.is_averaged ? directions_of(momentum) : std::vector{momentum}) {
      for (int row = 1; row <= (written.is_averaged ? irrep.rows() : 1); ++row) {
        auto const indices =
            read(channel.define(projections, irrep, row, direction), written.place);
        if (correlator.sinks.empty()) {
          correlator.sinks = correlator.sources = indices;
        } else {
          correlator.partners.push_back({indices, indices});
        }
      }
    }
    deck_->correlators.push_back(std::move(correlator));
    return projections;
  }

  /// Returns the indices of the deck's new operators.
  std::vector<int> read(Definitions const& definitions, std::string const& place) {
    std::ostringstream text;
    definitions.print(text);
    Problems problems;
    deck::Faults faults("", problems);
    deck::Scope scope = scope_;
    std::vector<int> indices;
    try {
      deck::Source const source(text.view(), faults);
      auto const root = deck::read_yaml(source, faults);
      auto const& hadrons = root.value->entries.front();
      for (auto const& hadron : hadrons.value->entries) record(hadron, place);
      for (auto& op : deck::read_definitions({&hadrons, &root.value->entries.back()}, source, scope,
                                             algebra_, faults)) {
        op.place = place;
        indices.push_back(static_cast<int>(deck_->operators.size()));
        deck_->operators.push_back(std::move(op));
      }
    } catch (deck::Abandoned const&) {  // NOLINT(bugprone-empty-catch): its reason is thrown below
    }
    scope_.hadrons_in_all = scope.hadrons_in_all;
    if (problems.empty()) return indices;
    throw InputError(Problem{place, problems.all().front().cause, problems.all().front().remedy});
  }

  void record(deck::YamlEntry const& hadron, std::string const& place) {
    std::string words = hadron.value->text;
    if (!recorded_.insert(hadron.key + words).second) return;
    deck_->included_definitions +=
        fmt::format("#   {}: {}\n", hadron.key, deck::without_spaces(words));
    std::ranges::replace_if(words, std::not_fn(deck::is_name_character), ' ');
    std::istringstream stream(words);
    for (std::string word; stream >> word;) {
      auto const flavor = word.substr(0, word.ends_with("bar") ? word.size() - 3 : word.size());
      if (std::ranges::count(flavors, flavor) == 0 || scope_.fields.contains(flavor)) continue;
      throw InputError(Problem{
          place,
          fmt::format("the hadron {} needs the flavor {}, which no quark has", hadron.key, flavor),
          "list it among a quark's flavors; channels know them as u, d, s, c and b"});
    }
  }

  void note_single_hadrons(std::vector<Projection> const& projections, deck::Channel const& written,
                           Table const& table) {
    for (auto const& [space, orbit, seed, name] : projections) {
      for (std::size_t k = 0; space->hadrons.size() > 1 && k < space->hadrons.size(); ++k) {
        auto const& hadron = *space->hadrons[k];
        auto& single = singles_.try_emplace(hadron.name, &table, written.place).first->second;
        if (single.table != &table &&
            definition_of(single.table->find(hadron.name)) != definition_of(hadron)) {
          throw InputError(Problem{"--table",
                                   fmt::format("the hadron {} is another in the channel at {}",
                                               hadron.name, single.place),
                                   "give the two different names"});
        }
        single.is_averaged = single.is_averaged || written.is_averaged;
        if (auto const orientation = physics::orientation_of(orbit->momenta.at(k)))
          single.momenta.insert(orientation->standard);
      }
    }
  }

  deck::Deck* deck_;
  deck::Scope scope_;  // with the flavors alone
  deck::Algebra algebra_;
  std::deque<Table> tables_;
  std::set<std::string> operator_names_, recorded_;
  std::map<std::string, Single> singles_;
};

/// From an option of `quarkloom operators` to the deck's key.
Problem in_deck(Problem problem, deck::Channel const& channel) {
  if (!problem.place.starts_with("--")) return problem;
  std::string key = problem.place == "--momentum" ? "momenta" : problem.place.substr(2);
  std::ranges::replace(key, '-', '_');
  auto const place = channel.places.find(key);
  return {place != channel.places.end() ? place->second : channel.place,
          fmt::format("{}, in {} of the channel {}", problem.cause, deck::quote(key),
                      deck::quote(channel.name)),
          problem.remedy};
}
}  // namespace

void add_channels(deck::Deck& deck, Problems& problems) {
  ChannelExpander expander(deck);
  for (auto const& channel : deck.channels) {
    std::size_t const earlier = deck.correlators.size();
    try {
      expander.add(channel);
    } catch (InputError const& error) {
      deck.correlators.resize(earlier);
      for (auto const& problem : error.problems()) problems.add(in_deck(problem, channel));
    }
  }
  if (problems.empty()) problems.collect([&] { expander.add_single_hadrons(); });
}
}  // namespace quarkloom::operators
