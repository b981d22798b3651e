#include "campaign/input_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/digest.hpp"
#include "core/text.hpp"
#include "inputs/input_paths.hpp"
#include "provenance/file_stamp.hpp"
#include "study/needs.hpp"
#include "study/stochastic/pools.hpp"
#include "study/three_point/needs.hpp"

namespace quarkloom::campaign {
namespace {
namespace fs = std::filesystem;
using Kind = provenance::ArrayName::Kind;

/// Null unless all the flavors belong to one quark.
deck::Quark const* quark_of(deck::Deck const& deck, std::vector<std::string> const& flavors) {
  deck::Quark const* quark = nullptr;
  for (auto const& name : flavors) {
    auto const flavor = std::ranges::find(deck.flavors, name, &deck::Flavor::name);
    if (flavor == deck.flavors.end()) return nullptr;
    auto const* const own = &deck.quarks[flavor->quark];
    if (quark != nullptr && quark != own) return nullptr;
    quark = own;
  }
  return quark;
}

fs::path file_at(deck::PathPattern const& path, Config const& config, int source_time) {
  auto const files = path.per_source(config);
  return files ? files->at(source_time) : path.at(config);
}

bool is_missing(fs::path const& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() == fs::file_type::not_found;
}

/// Without the deck's folder, so that a campaign can be moved as a whole.
std::string as_written(deck::PathPattern path, Config const& config, int source_time = 0) {
  path.folder.clear();
  return printable(file_at(path, config, source_time).lexically_normal().string());
}

std::string describe(formats::Layout const& layout, std::optional<int> vectors) {
  std::string text = vectors ? fmt::format(", {} vectors", *vectors) : "";
  if (layout.is_own()) return text;
  text += fmt::format(", {} {} {} [{}]", layout.format->name, name_of(layout.boundary),
                      layout.derivatives, fmt::join(layout.shape, " "));
  for (auto const& p : layout.momenta) text += fmt::format(" {}", fmt::join(p, ","));
  if (layout.dilution) text += ", " + name_of(*layout.dilution);
  if (layout.lattice) text += fmt::format(", {}", fmt::join(*layout.lattice, " x "));
  return text;
}

std::string describe(inputs::PropagatorNeeds const& quark) {
  std::string text = quark.dataset.empty() ? "" : fmt::format(":{}", printable(quark.dataset));
  if (quark.source) text += fmt::format(", source {}", fmt::join(*quark.source, " "));
  if (quark.boundary) text += fmt::format(", {}", name_of(*quark.boundary));
  return text;
}

bool is_untouched(provenance::Fingerprint const& recorded, ArrayLocation const& location) {
  return !recorded.stamp.empty() && recorded.origin == location.origin() &&
         recorded.stamp == location.stamp(provenance::stamp_of);
}
}  // namespace

Conflict::Conflict(fs::path const& place, std::string const& difference)
    : InputError(Problem{
          place.string(), "this holds results of another run, which differs in " + difference,
          place.extension() == ".parts"
              ? "undo the change and finish that run; or remove this folder, which "
                "holds only its unfinished work; --overwrite discards the output too"
              : "undo the change, since a deck may only add to a finished output; or "
                "choose another output, or start again with "
                "--overwrite, which --configs can confine"}),
      difference_(difference) {}

std::optional<ArrayLocation> ArrayLocation::find(deck::Deck const& deck, Config const& config,
                                                 provenance::ArrayName const& name) {
  if (name.kind == Kind::inserted) return find_inserted(deck, config, name);
  if (name.is_stochastic()) return find_stochastic(deck, config, name);
  ArrayLocation at;
  if (name.kind == Kind::elemental) {
    bool const apart = name.elemental.rank == 3 && deck.baryon_elementals;
    auto const& path = apart ? *deck.baryon_elementals : deck.elementals;
    if (path.pattern.empty()) return {};
    auto const layout = apart ? formats::Layout{} : deck.elementals_layout;
    at.file_ = path.at(config);
    at.origin_ = as_written(path, config) + describe(layout, deck.vectors);
    at.open_ = [file = at.file_, place = path.place, layout, elemental = name.elemental] {
      return inputs::InputArray(file, place, layout, elemental);
    };
    auto const files = inputs::elemental_files(at.file_, layout, name.elemental);
    if (layout.format->elementals.files_of_slices != nullptr) at.slices_ = files;
    if (!files.empty()) at.file_ = files.front();
    return at;
  }
  auto const* const quark = quark_of(deck, name.flavors);
  if (quark == nullptr) return {};
  auto const& path = name.kind == Kind::propagator ? quark->propagator.file : quark->perambulators;
  if (path.pattern.empty()) return {};
  if (name.kind == Kind::propagator) {
    auto const needs = study::propagator_needs(*quark, config);
    at.file_ = needs.path;
    at.origin_ = as_written(path, config) + describe(needs);
    at.open_ = [needs] { return inputs::InputArray({needs}); };
  } else {
    auto const needs = study::quark_needs(*quark, config, name.source_time);
    at.file_ = needs.path;
    at.origin_ = as_written(path, config, name.source_time) + describe(quark->layout, deck.vectors);
    at.open_ = [needs, t0 = name.source_time] { return inputs::InputArray(needs, t0); };
  }
  return at;
}

std::optional<ArrayLocation> ArrayLocation::find_inserted(deck::Deck const& deck,
                                                          Config const& config,
                                                          provenance::ArrayName const& name) {
  auto const entry = std::ranges::find(deck.inserted, name, [&](deck::Inserted const& each) {
    return study::array_name(each, deck, name.line);
  });
  if (entry == deck.inserted.end()) return {};
  auto const& path = deck.point_to_all ? entry->propagator.file : entry->perambulators;
  ArrayLocation at;
  at.file_ = path.at(config);
  if (deck.point_to_all) {
    std::vector const needs{study::propagator_needs(deck.quarks[entry->quarks[1]], config),
                            study::propagator_needs(*entry, config)};
    at.origin_ = as_written(path, config) + describe(needs.back());
    at.open_ = [needs] { return inputs::InputArray(needs); };
  } else {
    at.origin_ = as_written(path, config) + describe({}, deck.vectors);
    at.open_ = [file = at.file_, place = path.place, line = name.line] {
      return inputs::InputArray(file, place, line);
    };
  }
  return at;
}

std::optional<ArrayLocation> ArrayLocation::find_stochastic(deck::Deck const& deck,
                                                            Config const& config,
                                                            provenance::ArrayName const& name) {
  auto const* const quark = quark_of(deck, name.flavors);
  auto const* const kind = std::ranges::find(physics::line_kinds, name.line);
  if (quark == nullptr || kind == physics::line_kinds.end()) return {};
  int const index = quark->pools.at(kind - physics::line_kinds.begin());
  if (index == physics::no_pool) return {};
  auto const& pool = deck.pools[index];
  auto const paths = study::noise_paths(pool, config, name.noise);
  bool const is_apart = name.kind == Kind::noise && !paths.random_vectors.empty();
  ArrayLocation at;
  at.file_ = is_apart ? paths.random_vectors : paths.solutions;
  at.origin_ = as_written(is_apart ? pool.random_vectors : pool.solutions, config) +
               describe(pool.layout, deck.vectors);
  at.open_ = [paths, projector = name.kind == Kind::solution ? std::optional(name.source_time)
                                                             : std::nullopt] {
    return inputs::InputArray(paths, projector);
  };
  return at;
}

std::string ArrayLocation::stamp(std::function<std::string(fs::path const&)> const& of) const {
  if (!slices_) return of(file_);
  Digest digest;
  for (auto const& slice : *slices_) {
    if (is_missing(slice)) continue;
    auto const own = of(slice);
    if (own.empty()) return {};
    digest << own;
  }
  return digest.hex();
}

bool ArrayLocation::is_gone() const {
  return slices_ ? !slices_->empty() && std::ranges::all_of(*slices_, is_missing)
                 : is_missing(file_);
}

std::string const& Stamps::before_reading(fs::path const& file) {
  auto const [at, is_new] = stamps_.try_emplace(file);
  if (is_new) at->second = provenance::stamp_before_reading(file);
  return at->second;
}

std::string Stamps::taken(fs::path const& file) const {
  auto const at = stamps_.find(file);
  return at == stamps_.end() ? "" : at->second;
}

bool is_untouched(provenance::Fingerprints const& recorded, deck::Deck const& deck,
                  Config const& config) {
  return std::ranges::all_of(recorded, [&](auto const& entry) {
    auto const location = ArrayLocation::find(deck, config, entry.first);
    return location && (is_untouched(entry.second, *location) || location->is_gone());
  });
}

provenance::Fingerprints verified(provenance::Fingerprints recorded, deck::Deck const& deck,
                                  Config const& config, fs::path const& place) {
  Stamps stamps;
  std::optional<InputError> unknown;
  for (auto& [name, fingerprint] : recorded) {
    auto const location = ArrayLocation::find(deck, config, name);
    if (!location) throw Conflict(place, describe(name));
    if (is_untouched(fingerprint, *location)) continue;
    if (location->is_gone()) {
      if (fingerprint.origin != location->origin())
        unknown = gone_under_another_name(*location, fingerprint.origin, place);
      continue;
    }
    fingerprint.origin = location->origin();
    fingerprint.stamp =
        location->stamp([&](fs::path const& file) { return stamps.before_reading(file); });
    auto const array = location->open();
    for (auto const& [row, hash] : fingerprint.rows) {
      if (array.hash(row, deck.vectors) == hash) continue;
      throw Conflict(place, fmt::format("{}: {} {} of {}", describe(name),
                                        name.kind == Kind::perambulator ? "row" : "time slice", row,
                                        location->file_of(row).string()));
    }
  }
  if (unknown) throw InputError(unknown->problems());
  return recorded;
}

InputError gone_under_another_name(ArrayLocation const& location,
                                   std::string const& recorded_origin, fs::path const& place) {
  return InputError(Problem{
      place.string(),
      fmt::format("this was computed from {}, but the deck names {}, which does not exist",
                  printable(recorded_origin), location.origin()),
      "if those are the same data, run once while they exist under the new name, or leave the "
      "configuration out with --configs; if not, choose another output"});
}
}  // namespace quarkloom::campaign
