#include "deck/channels.hpp"

#include <fmt/format.h>

#include "deck/integers.hpp"
#include "deck/names.hpp"

namespace quarkloom::deck {
namespace {
constexpr std::string_view channel_example =
    "{hadrons: [\"pi,pi\"], isospin: 2, momenta: [[0,0,0]], max_p2: 4}";

/// One word stands for a list of one.
std::vector<std::string> read_words(YamlEntry const* entry, std::string_view example,
                                    Faults& faults) {
  if (entry == nullptr) return {};
  if (entry->value->kind == Node::Kind::scalar) return {entry->value->text};
  std::vector<std::string> words;
  for (auto const& item : read_list(*entry, example, faults).value_or(std::vector<YamlEntry>{}))
    words.push_back(item.value->text);
  return words;
}

std::optional<int> read_half_integer(YamlEntry const* entry, Faults& faults) {
  if (entry == nullptr) return {};
  auto const twice = parse_half_integer(entry->value->text);
  if (!twice) {
    faults.add(entry->line, fmt::format("{} is {}", quote(entry->key), describe(*entry->value)),
               "write a whole or half number, such as 1 or 3/2");
  }
  return twice;
}

double read_positive(YamlEntry const* entry, Faults& faults) {
  if (entry == nullptr) return 0;
  double const value = to_real(entry->value->text).value_or(0);
  if (value <= 0) {
    faults.add(entry->line, fmt::format("{} is {}", quote(entry->key), describe(*entry->value)),
               "write a positive number");
  }
  return value;
}

std::optional<EnergyBound> read_bound(Record const& record, Faults& faults) {
  if (record.find("max_energy") == nullptr && record.find("masses") == nullptr &&
      record.find("extent") == nullptr)
    return {};
  EnergyBound bound{read_positive(record.require("max_energy", "0.9"), faults),
                    read_positive(record.require("extent", "24"), faults)};
  auto const* masses = record.require("masses", "{pi: 0.14}");
  if (masses != nullptr && expect(*masses, Node::Kind::map, "{pi: 0.14}", faults)) {
    for (auto const& mass : masses->value->entries)
      bound.masses[mass.key] = read_positive(&mass, faults);
  }
  return bound;
}

SingleHadrons read_singles(Record const& record, Faults& faults) {
  SingleHadrons singles{read_words(record.find("single"), "[eta, etas]", faults)};
  if (auto const* most = record.find("derivatives"))
    singles.derivatives = read_integer(*most, 0, faults).value_or(0);
  if (auto const* flag = record.find("hybrids"))
    singles.has_hybrids = read_boolean(*flag, faults).value_or(true);
  return singles;
}

Channel read_channel(YamlEntry const& entry, Deck& deck, Faults& faults) {
  Record const record(
      entry, "the channel " + quote(entry.key),
      {"hadrons", "isospin", "i3", "momenta", "max_p2", "irreps", "table", "max_energy", "masses",
       "extent", "average", "diagrams", "single", "derivatives", "hybrids", "g_parity"},
      faults);
  Channel channel{entry.key, faults.place(entry.line)};
  for (auto const& each : entry.value->entries) channel.places[each.key] = faults.place(each.line);
  channel.singles = read_singles(record, faults);
  channel.products =
      read_words(record.find("single") != nullptr ? record.find("hadrons")
                                                  : record.require("hadrons", "[\"pi,pi\"]"),
                 "[rho, \"pi,pi\"]", faults);
  if (auto const* sign = record.find("g_parity")) {
    channel.g_parity = parse_sign(sign->value->text);
    if (!channel.g_parity)
      faults.add(sign->line, "\"g_parity\" is " + describe(*sign->value), "write +1 or -1");
  }
  channel.twice_isospin = read_half_integer(record.find("isospin"), faults);
  channel.twice_third = read_half_integer(record.find("i3"), faults);
  if (auto const* momenta = record.find("momenta"))
    channel.momenta = read_momenta(*momenta, "list it once", faults);
  if (auto const* max_p2 = record.find("max_p2")) channel.max_p2 = read_integer(*max_p2, 0, faults);
  channel.irreps = read_words(record.find("irreps"), "[T1u, A1]", faults);
  for (auto const& name : read_words(record.find("table"), "[hadrons.yaml]", faults))
    channel.tables.push_back(deck.included.emplace_back(deck.path.parent_path() / name));
  channel.bound = read_bound(record, faults);
  if (auto const* flag = record.find("average"))
    channel.is_averaged = read_boolean(*flag, faults).value_or(true);
  if (auto const* flag = record.find("diagrams"))
    channel.by_diagram = read_boolean(*flag, faults).value_or(false);
  return channel;
}
}  // namespace

void read_channels(YamlEntry const& section, Deck& deck, Faults& faults) {
  if (!expect(section, Node::Kind::map, fmt::format("I2: {}, on an indented line", channel_example),
              faults))
    return;
  for (auto const& entry : section.value->entries) {
    if (!check_identifier(entry.key, "channel", entry.line, faults) ||
        !expect(entry, Node::Kind::map, channel_example, faults))
      continue;
    std::size_t const earlier = faults.count();
    auto channel = read_channel(entry, deck, faults);
    if (faults.count() == earlier) deck.channels.push_back(std::move(channel));
  }
}
}  // namespace quarkloom::deck
