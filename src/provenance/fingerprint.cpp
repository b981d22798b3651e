#include "provenance/fingerprint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace quarkloom::provenance {
namespace {
using nlohmann::json;

// In the order of the enumerators.
constexpr std::array<std::string_view, 6> kind_names{"perambulator", "elemental", "propagator",
                                                     "inserted",     "noise",     "solution"};
}  // namespace

std::string describe(ArrayName const& name) {
  auto const& [rank, label, momentum] = name.elemental;
  if (name.kind == ArrayName::Kind::elemental) {
    return fmt::format("the elementals of the {} {} at p = ({})", rank == 2 ? "meson" : "baryon",
                       label, fmt::join(momentum, ","));
  }
  if (name.is_stochastic()) {
    return fmt::format(
        "{}the noise {} of the {} lines of flavor {}",
        name.kind == ArrayName::Kind::noise
            ? ""
            : fmt::format("the solutions for time projector {} of ", name.source_time),
        name.noise, name.line, fmt::join(name.flavors, " and "));
  }
  if (name.kind == ArrayName::Kind::inserted)
    return fmt::format("the inserted line {} of flavor {}", name.line,
                       fmt::join(name.flavors, " and "));
  if (name.kind == ArrayName::Kind::propagator)
    return fmt::format("the propagator of flavor {}", fmt::join(name.flavors, " and "));
  return fmt::format("the perambulators of flavor {} from t0 = {}",
                     fmt::join(name.flavors, " and "), name.source_time);
}

void merge(Fingerprints& all, Fingerprints const& more) {
  for (auto const& [name, other] : more) {
    auto const [at, is_new] = all.try_emplace(name, other);
    if (is_new) continue;
    Fingerprint& own = at->second;
    if (own.stamp != other.stamp || own.origin != other.origin) own.stamp.clear();
    for (auto const& [row, hash] : other.rows) {
      auto& known = own.rows.try_emplace(row, hash).first->second;
      if (known == hash) continue;
      known = 0;
      own.stamp.clear();
    }
  }
}

std::string to_json(Fingerprints const& fingerprints) {
  json list = json::array();
  for (auto const& [name, fingerprint] : fingerprints) {
    json entry{{"kind", kind_names.at(static_cast<std::size_t>(name.kind))},
               {"origin", fingerprint.origin},
               {"stamp", fingerprint.stamp},
               {"rows", fingerprint.rows}};
    if (name.kind == ArrayName::Kind::elemental) {
      auto const& [rank, label, momentum] = name.elemental;
      entry.update({{"rank", rank}, {"name", label}, {"momentum", momentum}});
    } else {
      entry.update({{"flavors", name.flavors}, {"source_time", name.source_time}});
    }
    if (!name.line.empty()) entry["line"] = name.line;
    if (name.is_stochastic()) entry["noise"] = name.noise;
    if (fingerprint.is_in_doubt) entry["in_doubt"] = true;
    list.push_back(std::move(entry));
  }
  return list.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::optional<Fingerprints> fingerprints_from_json(std::string const& text) try {
  Fingerprints fingerprints;
  for (auto const& entry : json::parse(text)) {
    auto const* const kind = std::ranges::find(kind_names, entry.at("kind").get<std::string>());
    if (kind == kind_names.end()) return {};
    ArrayName name{static_cast<ArrayName::Kind>(kind - kind_names.begin())};
    if (name.kind == ArrayName::Kind::elemental) {
      name.elemental = {entry.at("rank"), entry.at("name"), entry.at("momentum")};
    } else {
      entry.at("flavors").get_to(name.flavors);
      name.source_time = entry.at("source_time");
      name.line = entry.value("line", "");
      name.noise = entry.value("noise", 0);
    }
    fingerprints[name] = {entry.at("rows"), entry.at("origin"), entry.at("stamp"),
                          entry.contains("in_doubt")};
  }
  return fingerprints;
} catch (json::exception const&) {
  return {};
}

std::optional<int> RowHashes::twin_of(int row) const {
  for (int other = 0; other < std::ssize(hashes_); ++other) {
    if (other != row && hashes_[other] == hashes_[row]) return other;
  }
  return {};
}

HashesByRow RowHashes::so_far() const {
  HashesByRow rows;
  for (int row = 0; row < std::ssize(hashes_); ++row) {
    if (has(row)) rows.emplace_hint(rows.end(), row, hashes_[row]);
  }
  return rows;
}
}  // namespace quarkloom::provenance
