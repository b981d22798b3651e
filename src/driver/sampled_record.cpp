#include "driver/sampled_record.hpp"

#include <algorithm>

#include "driver/input_record.hpp"
#include "driver/needs.hpp"
#include "io/sampled_fingerprint.hpp"
#include "io/times.hpp"

namespace quarkloom::driver {
namespace {
namespace fs = std::filesystem;
using Kind = io::ArrayName::Kind;

constexpr auto elementals_entry = "the elementals";
constexpr auto perambulators_entry = "the perambulators of flavor ";
constexpr auto propagator_entry = "the propagator of flavor ";

struct SampledArray {
  io::ArrayName name;
  std::vector<int> rows;
};

/// The arrays under one fingerprint, in the order in which it takes them.
using SampledInput = std::vector<SampledArray>;

std::vector<SampledInput> sampled_inputs(Study const& study, int config,
                                         io::Geometry const& geometry) {
  std::vector<SampledInput> inputs;
  Problems ignored;  // these times were accepted for this lattice
  auto const needs = needs_of(study, config);
  auto const times = io::check_times(needs, geometry, ignored);
  if (study.deck().point_to_all) {
    for (int const quark : study.reduction().quarks)
      inputs.push_back({{{Kind::propagator, study.flavors_of(quark)}, times.slices}});
    return inputs;
  }
  for (auto const& quark : needs.quarks) {
    SampledInput input;
    for (auto const& [t0, rows] : io::rows_of_lines(quark, times, geometry.nt))
      input.push_back({{Kind::perambulator, quark.flavors, t0}, {rows.begin(), rows.end()}});
    if (!input.empty()) inputs.push_back(std::move(input));
  }
  auto& elementals = inputs.emplace_back();
  for (auto const& elemental : study.elementals())
    elementals.push_back({{.kind = Kind::elemental, .elemental = elemental}, times.slices});
  return inputs;
}

std::vector<std::string> entries_of(io::ArrayName const& name) {
  if (name.kind == Kind::elemental) return {elementals_entry};
  auto entries = name.flavors;
  for (auto& entry : entries)
    entry.insert(0, name.kind == Kind::propagator ? propagator_entry : perambulators_entry);
  return entries;
}

io::SampledFingerprint sample(SampledInput const& input, std::vector<io::InputArray> const& arrays,
                              std::optional<int> vectors) {
  Kind const kind = input.front().name.kind;
  if (kind == Kind::propagator) return {arrays.front().propagator().sampled_fingerprint(0)};
  std::vector<io::Row> rows;
  for (std::size_t k = 0; k < input.size(); ++k) {
    for (int const row : input[k].rows) rows.push_back({&arrays[k].values(), row});
  }
  std::size_t const count = vectors ? *vectors : arrays.front().values().shape().back();
  if (kind == Kind::elemental) return io::sampled_fingerprint(rows, 0, count);
  auto fingerprint = io::sampled_fingerprint(rows, 2, count);
  fingerprint.digest.insert(0, arrays.front().basis() + ' ');
  return fingerprint;
}

class Migration {
 public:
  Migration(deck::Deck const& deck, int config, io::Identity const& identity, fs::path place)
      : deck_(&deck), config_(config), identity_(&identity), place_(std::move(place)) {}

  [[nodiscard]] ArrayLocation locate(SampledArray const& array) const {
    return ArrayLocation::find(*deck_, config_, array.name).value();
  }

  void require_same_names(SampledInput const& input, std::string const& deck_text) const {
    if (deck_text == deck_->text) return;
    Problems ignored;  // a run accepted this deck
    auto const earlier = deck::parse(deck_text, deck_->path, ignored);
    for (auto const& array : input) {
      auto const then = ArrayLocation::find(earlier, config_, array.name);
      if (!then) throw Conflict(place_, describe(array.name));
      if (auto const now = locate(array); now.origin() != then->origin())
        throw gone_under_another_name(now, then->origin(), place_);
    }
  }

  void add(SampledInput const& input, Migrated& migrated) {
    std::vector<io::InputArray> arrays;
    bool is_newer = false;
    for (auto const& array : input) {
      auto const location = locate(array);
      migrated.fingerprints[array.name] = {
          {}, location.origin(), stamps_.before_reading(location.file())};
      arrays.push_back(location.open());
      is_newer = is_newer || fs::last_write_time(location.file()) > fs::last_write_time(place_);
    }
    auto const [digest, is_whole] = sample(input, arrays, deck_->vectors);
    for (auto const& entry : entries_of(input.front().name)) {
      if (!identity_->contains(entry) || identity_->at(entry) != digest)
        throw Conflict(place_, entry);
    }
    migrated.is_in_doubt = migrated.is_in_doubt || (is_newer && !is_whole);
    for (std::size_t k = 0; k < input.size(); ++k) {
      for (int const row : rows_of(input[k], arrays[k])) {
        auto const hash = arrays[k].hash(row, deck_->vectors);
        if (!hash) throw Conflict(place_, describe(input[k].name));
        migrated.fingerprints[input[k].name].rows[row] = *hash;
      }
    }
  }

 private:
  /// The times of a point-to-all deck count from the propagator's source.
  static std::vector<int> rows_of(SampledArray const& needed, io::InputArray const& array) {
    auto rows = needed.rows;
    if (needed.name.kind != Kind::propagator) return rows;
    auto const& file = array.propagator();
    for (int& row : rows) row = io::wrap(file.source()[3] + row, file.geometry().nt);
    return rows;
  }

  deck::Deck const* deck_;
  int config_;
  io::Identity const* identity_;
  fs::path place_;
  Stamps stamps_;
};
}  // namespace

Migrated migrate_fingerprints(io::Fingerprints known, Study const& study, int config,
                              io::Identity const& identity, io::Geometry geometry,
                              std::string const& deck_text, fs::path const& place) {
  Migrated migrated{std::move(known)};
  Migration migration(study.deck(), config, identity, place);
  // Negative separations from a point source are within an open lattice, wherever its 0 is.
  if (study.deck().point_to_all) geometry.boundary = io::Boundary::periodic;
  for (auto const& input : sampled_inputs(study, config, geometry)) {
    if (input.empty() || migrated.fingerprints.contains(input.front().name)) continue;
    if (std::ranges::any_of(input,
                            [&](auto const& one) { return migration.locate(one).is_gone(); })) {
      migration.require_same_names(input, deck_text);
    } else {
      migration.add(input, migrated);
    }
  }
  return migrated;
}

bool is_sampled_fingerprint(std::string const& entry) {
  return entry == elementals_entry || entry.starts_with(perambulators_entry) ||
         entry.starts_with(propagator_entry);
}
}  // namespace quarkloom::driver
