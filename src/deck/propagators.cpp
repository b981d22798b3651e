#include "deck/propagators.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "deck/integers.hpp"
#include "deck/names.hpp"
#include "deck/path_pattern.hpp"

namespace quarkloom::deck {
namespace {
std::optional<std::array<int, 4>> read_position(YamlEntry const* entry, Faults& faults) {
  auto const items = entry != nullptr ? read_list(*entry, "[x, y, z, t]", faults) : std::nullopt;
  if (!items) return {};
  std::array<int, 4> position{};
  if (items->size() != position.size()) {
    faults.add(entry->line, fmt::format("\"source\" needs 4 coordinates, not {}", items->size()),
               "write it like [x, y, z, t]");
    return {};
  }
  for (std::size_t k = 0; k < position.size(); ++k) {
    auto const coordinate = read_integer((*items)[k], 0, faults);
    if (!coordinate) return {};
    position.at(k) = *coordinate;
  }
  return position;
}
}  // namespace

bool has_propagator(YamlEntry const& quark) {
  return std::ranges::count(quark.value->entries, "propagator", &YamlEntry::key) > 0;
}

Propagator read_propagator(Record const& record, Deck const& deck, Faults& faults) {
  Propagator propagator{.file = read_path(*record.find("propagator"), deck, faults),
                        .source = read_position(record.find("source"), faults),
                        .boundary = read_boundary(record.find("time_boundary"), faults)};
  if (auto const* dataset = record.find("dataset")) {
    // As if there were one configuration, since the name need not hold {cfg}.
    propagator.dataset =
        read_path(*dataset, Deck{.path = "/", .has_streams = deck.has_streams}, faults);
    if (propagator.dataset.pattern.empty()) propagator.file.pattern.clear();
  }
  return propagator;
}

std::optional<physics::Boundary> read_boundary(YamlEntry const* entry, Faults& faults) {
  if (entry == nullptr) return {};
  auto const& names = physics::boundary_names;
  auto const* const found = std::ranges::find(names, entry->value->text);
  if (found != names.end()) return static_cast<physics::Boundary>(found - names.begin());
  faults.add(entry->line, fmt::format("{} is {}", quote(entry->key), describe(*entry->value)),
             "write antiperiodic, periodic or open");
  return {};
}

void refuse_with_propagators(YamlEntry const* entry, Faults& faults) {
  if (entry == nullptr) return;
  faults.add(entry->line,
             fmt::format("a deck with point-to-all propagators has no {}", quote(entry->key)),
             "remove it: colour takes the place of the vectors, and a propagator has one source");
}
}  // namespace quarkloom::deck
