#include "deck/input_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "deck/integers.hpp"
#include "deck/limits.hpp"
#include "deck/names.hpp"
#include "deck/path_pattern.hpp"
#include "deck/propagators.hpp"

namespace quarkloom::deck {
namespace {
using Keys = std::vector<std::string_view>;

/// Among the formats that have the `part`. Null if it is faulty.
template <class Part>
formats::Format const* read_format(Record const& record, Part formats::Format::* part,
                                   Faults& faults) {
  auto const* entry = record.find("format");
  if (entry == nullptr) return record.misspells("format") ? nullptr : &formats::own_format();
  // The packages spell themselves with capitals.
  std::string const name = lower_case(entry->value->text);
  Keys names;
  for (auto const* format : formats::all_formats()) {
    if ((format->*part).open == nullptr) continue;
    if (format->name == name) return format;
    names.push_back(format->name);
  }
  faults.add(entry->line, fmt::format("\"format\" is {}", describe(*entry->value)),
             suggest(name, {names.begin(), names.end()},
                     fmt::format("write {} or {}", fmt::join(names.begin(), names.end() - 1, ", "),
                                 names.back())));
  return nullptr;
}

bool takes(Keys const& keys, std::string_view key) { return std::ranges::count(keys, key) > 0; }

void refuse_other_keys(Record const& record, Keys const& possible, Keys const& taken,
                       formats::Format const& format, Faults& faults) {
  for (auto const key : possible) {
    auto const* entry = record.find(key);
    if (entry == nullptr || takes(taken, key)) continue;
    faults.add(entry->line, fmt::format("the format {} takes no {}", format.name, quote(key)),
               "remove it, or name the program that wrote the files with the key format");
  }
}

std::vector<std::size_t> read_shape(YamlEntry const* entry, std::string_view example,
                                    Faults& faults) {
  if (entry == nullptr) return {};
  auto const extents = read_tuple(*entry, 1, example, faults);
  return {extents.begin(), extents.end()};
}

/// What the elementals' generator was given. Returns whether all that the format takes is there.
bool read_generator_keys(Record const& record, formats::Layout& layout, Faults& faults) {
  auto const& keys = layout.format->elementals.keys;
  bool complete = true;
  auto const require = [&](std::string_view key, std::string_view example) -> YamlEntry const* {
    if (!takes(keys, key)) return nullptr;
    auto const* entry = record.require(key, example);
    complete = complete && entry != nullptr;
    return entry;
  };
  auto const* momenta = require("momenta", momenta_example);
  auto const* derivatives = require("derivatives", "1, the generator's num_nabla");
  auto const* blending = require("blending", "false");
  if (momenta != nullptr)
    layout.momenta = read_momenta(
        *momenta, "copy the momentum list that the elementals were generated with", faults);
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
  if (takes(keys, "shape") && !takes(keys, "lattice"))
    layout.shape = read_shape(record.find("shape"), "[4, 27, 128, 70, 70]", faults);
  return complete;
}

/// For files of one time slice, which are eigenvectors or the mesons of one momentum. Their shape
/// may be that of a quark.
void read_slice_keys(Record const& record, YamlEntry const& path, Deck& deck, Faults& faults) {
  auto& layout = deck.elementals_layout;
  auto const foreign =
      std::ranges::find_if(deck.pools, [](Pool const& pool) { return !pool.layout.shape.empty(); });
  if (foreign != deck.pools.end()) layout.shape = foreign->layout.shape;
  if (auto const* shape = layout.shape.empty()
                              ? record.require("shape", "[48, 120]: nt and the number of vectors")
                              : record.find("shape"))
    layout.shape = read_time_and_vectors(*shape, faults);
  bool const has_momenta = with_field(path.value->text, "p", "") != path.value->text;
  auto const* lattice =
      has_momenta
          ? record.find("lattice")
          : record.require(
                "lattice",
                "[24, 24, 24] for eigenvectors, or write {p} in the path of VdaggerV files");
  if (lattice == nullptr) return;
  auto const extents = read_tuple(*lattice, 1, "[24, 24, 24]", faults);
  if (extents.size() == 3 && !has_momenta && std::ranges::max(extents) <= 10'000) {
    layout.lattice = {extents[0], extents[1], extents[2]};
  } else if (!extents.empty()) {
    faults.add(lattice->line,
               has_momenta ? "VdaggerV files take no \"lattice\""
                           : "\"lattice\" is not three extents up to 10000",
               "give it, as [x, y, z], for eigenvectors only");
  }
}
}  // namespace

void read_perambulators(Record const& record, Deck const& deck, Quark& quark, Faults& faults) {
  std::size_t const earlier = faults.count();
  auto const* path = record.require("perambulators", "\"light_{cfg}.h5\"");
  auto const* format = read_format(record, &formats::Format::perambulators, faults);
  if (format == nullptr) return;
  quark.layout.format = format;
  auto const& [open, kind, keys] = format->perambulators;
  bool complete = true;
  if (takes(keys, "time_boundary")) {
    auto const boundary =
        read_boundary(record.require("time_boundary",
                                     "antiperiodic, as in the solver; the files do not record it"),
                      faults);
    complete = boundary.has_value();
    quark.layout.boundary = boundary.value_or(physics::Boundary{});
  }
  if (takes(keys, "shape"))
    quark.layout.shape = read_shape(record.find("shape"), "[128, 128, 4, 4, 70, 70]", faults);
  refuse_other_keys(record, {"time_boundary", "shape"}, keys, *format, faults);
  if (path != nullptr) quark.perambulators = read_path(*path, deck, faults, kind);
  if (!complete || faults.count() > earlier) quark.perambulators.pattern.clear();
}

void read_elementals(YamlEntry const& section, Deck& deck, Faults& faults) {
  auto const& entries = section.value->entries;
  // Unquoted, a path such as {cfg} is a map with one empty value.
  bool const is_map = section.value->kind == Node::Kind::map &&
                      std::ranges::any_of(entries, [](YamlEntry const& entry) {
                        return entry.value->kind != Node::Kind::null;
                      });
  if (!is_map) {
    deck.elementals = read_path(section, deck, faults);
    return;
  }
  std::size_t const earlier = faults.count();
  Record const record(
      section, "\"elementals\"",
      {"format", "path", "baryons", "momenta", "derivatives", "blending", "shape", "lattice"},
      faults);
  auto const* path = record.require("path", "\"elementals_{cfg}.h5\"");
  auto const* format = read_format(record, &formats::Format::elementals, faults);
  if (format == nullptr) return;
  deck.elementals_layout.format = format;
  bool const complete = read_generator_keys(record, deck.elementals_layout, faults);
  refuse_other_keys(record, {"momenta", "derivatives", "blending", "shape", "lattice"},
                    format->elementals.keys, *format, faults);
  if (path != nullptr) {
    bool const is_folder = format->elementals.file_in != nullptr;
    bool const has_slices = format->elementals.files_of_slices != nullptr;
    deck.elementals = read_path(*path, deck, faults,
                                is_folder    ? PathKind::folder
                                : has_slices ? PathKind::file_per_slice
                                             : PathKind::file);
    if (has_slices && !deck.elementals.pattern.empty())
      read_slice_keys(record, *path, deck, faults);
  }
  if (!complete || faults.count() > earlier) deck.elementals.pattern.clear();
  if (auto const* baryons = record.find("baryons")) {
    deck.baryon_elementals = read_path(*baryons, deck, faults);
  }
}
}  // namespace quarkloom::deck
