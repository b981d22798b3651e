#include "campaign/sampled_record.hpp"

#include <algorithm>

#include "campaign/input_record.hpp"
#include "provenance/file_stamp.hpp"
#include "provenance/sampled_fingerprint.hpp"

namespace quarkloom::campaign {
namespace {
namespace fs = std::filesystem;
using Kind = provenance::ArrayName::Kind;

std::vector<provenance::IdentityKey> entries_of(provenance::ArrayName const& name) {
  using enum provenance::Aspect;
  if (name.kind == Kind::elemental) return {{sampled_elementals}};
  std::vector<provenance::IdentityKey> keys;
  keys.reserve(name.flavors.size());
  for (auto const& flavor : name.flavors)
    keys.push_back(
        {name.kind == Kind::propagator ? sampled_propagator : sampled_perambulators, flavor});
  return keys;
}

provenance::SampledFingerprint sample(study::NeededInput const& input,
                                      std::vector<inputs::InputArray> const& arrays,
                                      std::optional<int> vectors) {
  Kind const kind = input.front().name.kind;
  if (kind == Kind::propagator) return {arrays.front().propagator().sampled_fingerprint(0)};
  std::vector<provenance::Row> rows;
  for (std::size_t k = 0; k < input.size(); ++k) {
    for (int const row : input[k].rows) rows.push_back({&arrays[k].values(), row});
  }
  std::size_t const count = vectors ? *vectors : arrays.front().values().shape().back();
  if (kind == Kind::elemental) return provenance::sampled_fingerprint(rows, 0, count);
  auto fingerprint = provenance::sampled_fingerprint(rows, 2, count);
  fingerprint.digest.insert(0, arrays.front().basis() + ' ');
  return fingerprint;
}

class Migration {
 public:
  Migration(deck::Deck const& deck, Config const& config, provenance::Identity const& identity,
            fs::path place)
      : deck_(&deck), config_(config), identity_(&identity), place_(std::move(place)) {}

  [[nodiscard]] ArrayLocation locate(study::NeededArray const& array) const {
    return ArrayLocation::find(*deck_, config_, array.name).value();
  }

  void require_same_names(study::NeededInput const& input, std::string const& deck_text) const {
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

  /// One fingerprint covers all these arrays, so those that remain cannot be compared.
  void require_older(study::NeededInput const& input) const {
    for (auto const& array : input) {
      auto const location = locate(array);
      if (location.is_gone() || fs::last_write_time(location.file()) <= fs::last_write_time(place_))
        continue;
      throw InputError(Problem{
          place_.string(),
          location.file().string() +
              " is newer than this result, which knows it only together with a file that is gone",
          "restore that file; or if the values are the same, touch the result"});
    }
  }

  void add(study::NeededInput const& input, provenance::Fingerprints& known) {
    std::vector<inputs::InputArray> arrays;
    bool is_newer = false;
    for (auto const& array : input) {
      auto const location = locate(array);
      known[array.name] = {{}, location.origin(), stamps_.before_reading(location.file())};
      arrays.push_back(location.open());
      is_newer = is_newer || provenance::changed_after(location.file(), place_);
    }
    auto const [digest, is_whole] = sample(input, arrays, deck_->vectors);
    for (auto const& entry : entries_of(input.front().name)) {
      if (!identity_->contains(entry) || identity_->at(entry) != digest)
        throw Conflict(place_, words_of(entry));
    }
    for (std::size_t k = 0; k < input.size(); ++k) {
      known[input[k].name].is_in_doubt = is_newer && !is_whole;
      for (int const row : rows_of(input[k], arrays[k])) {
        auto const hash = arrays[k].hash(row, deck_->vectors);
        if (!hash) throw Conflict(place_, describe(input[k].name));
        known[input[k].name].rows[row] = *hash;
      }
    }
  }

 private:
  /// The times of a point-to-all deck count from the propagator's source.
  static std::vector<int> rows_of(study::NeededArray const& needed,
                                  inputs::InputArray const& array) {
    auto rows = needed.rows;
    if (needed.name.kind != Kind::propagator) return rows;
    auto const& file = array.propagator();
    for (int& row : rows) row = physics::wrap(file.source()[3] + row, file.geometry().nt);
    return rows;
  }

  deck::Deck const* deck_;
  Config config_;
  provenance::Identity const* identity_;
  fs::path place_;
  Stamps stamps_;
};
}  // namespace

provenance::Fingerprints migrate_fingerprints(provenance::Fingerprints known,
                                              study::Study const& study, Config const& config,
                                              provenance::Identity const& identity,
                                              study::Times const& times,
                                              physics::Geometry const& geometry,
                                              std::string const& deck_text, fs::path const& place) {
  Migration migration(study.deck(), config, identity, place);
  for (auto const& input : study.method().needed_arrays(config, times, geometry)) {
    if (input.empty() || known.contains(input.front().name)) continue;
    if (std::ranges::any_of(input,
                            [&](auto const& one) { return migration.locate(one).is_gone(); })) {
      migration.require_same_names(input, deck_text);
      migration.require_older(input);
    } else {
      migration.add(input, known);
    }
  }
  return known;
}
}  // namespace quarkloom::campaign
