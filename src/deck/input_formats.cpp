#include "deck/input_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "deck/integers.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"
#include "deck/path_pattern.hpp"
#include "deck/propagators.hpp"

namespace quarkloom::deck {
namespace {
using physics::InputFormat;

std::optional<InputFormat> read_format(Record const& record, Faults& faults) {
  auto const* entry = record.find("format");
  if (entry == nullptr) {
    return record.misspells("format") ? std::nullopt : std::optional(InputFormat::quarkloom);
  }
  auto const& names = physics::input_format_names;
  std::string name = entry->value->text;
  // The packages spell themselves with capitals.
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  auto const* const found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<InputFormat>(found - names.begin());
  faults.add(
      entry->line, fmt::format("\"format\" is {}", describe(*entry->value)),
      suggest(name, {names.begin(), names.end()}, "write quarkloom, hadrons or easydistillation"));
  return {};
}

void refuse_keys(Record const& record, std::vector<std::string_view> const& keys,
                 InputFormat format, Faults& faults) {
  for (auto const key : keys) {
    if (auto const* entry = record.find(key)) {
      faults.add(
          entry->line,
          fmt::format("the format {} takes no {}",
                      physics::input_format_names.at(static_cast<std::size_t>(format)), quote(key)),
          "remove it, or name the program that wrote the files with the key format");
    }
  }
}

/// Empty if it is faulty.
std::vector<int> read_tuple(Entry const& entry, int least, std::string_view example,
                            Faults& faults) {
  std::vector<int> values;
  for (auto const& item : read_list(entry, example, faults).value_or(std::vector<Entry>{})) {
    auto const value = read_integer(item, least, faults);
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

std::vector<std::size_t> read_shape(Entry const* entry, std::string_view example, Faults& faults) {
  if (entry == nullptr) return {};
  auto const extents = read_tuple(*entry, 1, example, faults);
  return {extents.begin(), extents.end()};
}

constexpr std::string_view momenta_example = "[[0, 0, 0], [0, 0, 1]], in the order of the file";

std::vector<physics::Momentum> read_momenta(Entry const& entry, Faults& faults) {
  std::vector<physics::Momentum> momenta;
  if (!expect(entry, Node::Kind::list, momenta_example, faults)) return momenta;
  std::set<physics::Momentum> seen;
  for (Entry item : entry.value->entries) {
    item.key = entry.key;
    auto const p = read_tuple(item, -limits::momentum_component, momenta_example, faults);
    if (p.empty()) break;
    if (p.size() != 3) {
      faults.add(item.line, fmt::format("a momentum needs 3 components, not {}", p.size()),
                 fmt::format("write the list like {}", momenta_example));
      break;
    }
    momenta.push_back({p[0], p[1], p[2]});
    if (!seen.insert(momenta.back()).second) {
      faults.add(item.line,
                 fmt::format("[{}, {}, {}] is repeated in \"momenta\"", p[0], p[1], p[2]),
                 "copy the momentum list that the elementals were generated with");
    }
  }
  return momenta;
}

/// What EasyDistillation's generator was given. Returns whether all keys are there.
bool read_generator_keys(Record const& record, physics::InputLayout& layout, Faults& faults) {
  auto const* momenta = record.require("momenta", momenta_example);
  auto const* derivatives = record.require("derivatives", "1, the generator's num_nabla");
  auto const* blending = record.require("blending", "false");
  if (momenta != nullptr) layout.momenta = read_momenta(*momenta, faults);
  if (derivatives != nullptr) {
    layout.derivatives = read_integer(*derivatives, 0, faults).value_or(0);
    if (layout.derivatives > limits::derivatives) {
      faults.add(
          derivatives->line,
          fmt::format("\"derivatives\" is above the limit of {}", limits::derivatives),
          "give the highest number of derivatives in an elemental, not the number of elementals");
    }
  }
  if (blending != nullptr && read_boolean(*blending, faults).value_or(false)) {
    faults.add(blending->line, "elementals with blending are stochastic, and are not supported",
               "generate them without blending");
  }
  layout.shape = read_shape(record.find("shape"), "[4, 27, 128, 70, 70]", faults);
  return momenta != nullptr && derivatives != nullptr && blending != nullptr;
}
}  // namespace

void read_perambulators(Record const& record, Deck const& deck, Quark& quark, Faults& faults) {
  std::size_t const earlier = faults.count();
  auto const* path = record.require("perambulators", "\"light_{cfg}.h5\"");
  auto const format = read_format(record, faults);
  if (!format) return;
  quark.layout.format = *format;
  bool complete = true;
  PathKind kind = PathKind::file;
  if (format == InputFormat::quarkloom) {
    refuse_keys(record, {"time_boundary", "shape"}, *format, faults);
  } else {
    auto const boundary =
        read_boundary(record.require("time_boundary",
                                     "antiperiodic, as in the solver; the files do not record it"),
                      faults);
    complete = boundary.has_value();
    quark.layout.boundary = boundary.value_or(physics::Boundary{});
    if (format == InputFormat::hadrons) {
      kind = PathKind::file_per_source;
      refuse_keys(record, {"shape"}, *format, faults);
    } else {
      kind = PathKind::file_or_one_per_source;
      quark.layout.shape = read_shape(record.find("shape"), "[128, 128, 4, 4, 70, 70]", faults);
    }
  }
  if (path != nullptr) quark.perambulators = read_path(*path, deck, faults, kind);
  if (!complete || faults.count() > earlier) quark.perambulators.pattern.clear();
}

void read_elementals(Entry const& section, Deck& deck, Faults& faults) {
  auto const& entries = section.value->entries;
  // Unquoted, a path such as {cfg} is a map with one empty value.
  bool const is_map = section.value->kind == Node::Kind::map &&
                      std::ranges::any_of(entries, [](Entry const& entry) {
                        return entry.value->kind != Node::Kind::null;
                      });
  if (!is_map) {
    deck.elementals = read_path(section, deck, faults);
    return;
  }
  std::size_t const earlier = faults.count();
  Record const record(section, "\"elementals\"",
                      {"format", "path", "baryons", "momenta", "derivatives", "blending", "shape"},
                      faults);
  auto const* path = record.require("path", "\"elementals_{cfg}.h5\"");
  auto const format = read_format(record, faults);
  if (!format) return;
  deck.elementals_layout.format = *format;
  bool complete = true;
  if (format == InputFormat::easydistillation) {
    complete = read_generator_keys(record, deck.elementals_layout, faults);
  } else {
    refuse_keys(record, {"momenta", "derivatives", "blending", "shape"}, *format, faults);
  }
  if (path != nullptr) {
    deck.elementals = read_path(*path, deck, faults,
                                format == InputFormat::hadrons ? PathKind::folder : PathKind::file);
  }
  if (!complete || faults.count() > earlier) deck.elementals.pattern.clear();
  if (auto const* baryons = record.find("baryons")) {
    deck.baryon_elementals = read_path(*baryons, deck, faults);
  }
}
}  // namespace quarkloom::deck
