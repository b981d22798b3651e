#include "campaign/result_store.hpp"

#include <algorithm>
#include <ranges>
#include <system_error>

#include "campaign/sampled_record.hpp"
#include "files/atomic_file.hpp"
#include "provenance/file_stamp.hpp"
#include "results/target.hpp"
#include "study/deck_identity.hpp"

namespace quarkloom::campaign {
namespace {
constexpr auto claim_name = "claim";

void require_same(provenance::Identity const& wanted, provenance::Identity const& found,
                  std::filesystem::path const& path) {
  if (auto const names = difference(wanted, found)) throw Conflict(path, *names);
}

/// A checkpoint's values serve any deck that has their time pairs.
provenance::Identity without_times(provenance::Identity identity) {
  for (auto const aspect : {provenance::Aspect::separations, provenance::Aspect::source_times})
    identity.erase({aspect});
  return identity;
}

bool are_among(results::PairValues const& values, std::vector<schedule::TimePair> const& pairs) {
  return std::ranges::all_of(values, [&](auto const& each) {
    return std::ranges::binary_search(pairs, schedule::TimePair{each.first[0], each.first[1]});
  });
}

/// Checkpoints before version 3 hold the one-point functions in the order of the deck's
/// definitions.
void reorder_one_points(results::PairValues& values, study::Quantities const& quantities) {
  for (auto const* positions : {&quantities.at_sink, &quantities.at_source}) {
    if (positions->empty()) continue;
    auto const first = std::ranges::min(*positions | std::views::values);
    for (auto& [pair, all] : values) {
      auto const stored = all;
      for (auto next = first; auto const& [index, position] : *positions)
        all[position] = stored[next++];
    }
  }
}

bool is_in_doubt(provenance::Fingerprints const& all) {
  return std::ranges::any_of(all, [](auto const& entry) { return entry.second.is_in_doubt; });
}
}  // namespace

ResultStore::ResultStore(study::Study const& study, Config const& config,
                         provenance::Identity identity)
    : study_(&study),
      config_(config),
      output_(study.deck().output.at(config)),
      folder_(results::checkpoint_folder(output_)),
      identity_(std::move(identity)) {}

void ResultStore::start_again() const {
  // The mark comes first and stays, so that at no moment does an old output count again.
  auto const mark = results::replacement_mark(output_);
  if (files::name_is_taken(output_) || files::name_is_taken(mark))
    results::write_note(mark, identity_, true);
  std::error_code ignored;
  for (auto const& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path() != mark) std::filesystem::remove(entry.path());
  }
}

bool ResultStore::is_to_be_replaced() const {
  auto const mark = results::read_checkpoint(results::replacement_mark(output_));
  if (!mark) return files::name_is_taken(results::replacement_mark(output_));
  // The mark knows the deck, but not the configuration or its inputs.
  require_same(without_times(mark->identity), study_->identity(), folder_);
  return true;
}

/// Returns the part of the study that the output holds.
study::Study const& ResultStore::compare(results::Output const& output,
                                         study::Times const& times) const {
  auto const earlier = times_of(output, study_->deck());
  auto const& part = earlier_part(*study_, output, output_);
  auto wanted = identity_;
  std::erase_if(wanted,
                [&](auto const& entry) { return study_->identity().contains(entry.first); });
  wanted.insert(part.identity().begin(), part.identity().end());
  std::erase_if(wanted, [&](auto const& entry) {
    return entry.first.aspect == provenance::Aspect::dilution &&
           !part.identity().contains({provenance::Aspect::noises, entry.first.subject});
  });
  // A second stream gives the first its name.
  if (output.config.stream.empty()) wanted.erase({provenance::Aspect::stream});
  auto names = difference(wanted, output.identity);
  if (!holds_in_order(times.forward, earlier.forward) ||
      !holds_in_order(times.backward, earlier.backward))
    names = (names ? *names + ", " : "") + "the source times";
  if (names) throw Conflict(output_, *names);
  return part;
}

bool ResultStore::is_finished() const {
  auto const found = existing();
  return found && found->is_finished;
}

void ResultStore::remove_spent_checkpoints(results::Output const& output) const {
  auto paths = results::list_checkpoints(output_);
  paths.push_back(folder_ / claim_name);
  auto const pairs = earlier_part(*study_, output, output_)
                         .keys(times_of(output, study_->deck()), output.geometry.nt);
  for (auto const& path : paths) {
    auto const checkpoint = results::read_checkpoint(path);
    if (checkpoint && (difference(without_times(checkpoint->identity), output.identity) ||
                       !are_among(checkpoint->values, pairs)))
      return;
  }
  results::remove_checkpoints(output_);
}

std::optional<ResultStore::Existing> ResultStore::existing() const {
  if (!files::name_is_taken(output_) || is_to_be_replaced()) return {};
  results::Output output;
  try {
    output = results::read_output(output_);
  } catch (InputError const& error) {
    throw InputError(
        Problem{output_.string(),
                "the output exists, but is damaged or not ours: " + error.problems().front().cause,
                "delete it and run again; if it is only damaged, --overwrite with --configs for it "
                "alone does too"});
  }
  auto const earlier = times_of(output, study_->deck());
  auto times = study_->times(config_, {{output.geometry.nt, earlier}});
  auto const& part = compare(output, times);
  auto const recorded = results::newest_fingerprints(output_, output);
  auto present = verified(recorded, study_->deck(), config_, output_);
  if (output.format_version < 3) {
    // A user settles a doubt by touching the output.
    if (!provenance::changed_after(results::stamps_path(output_), output_)) {
      for (auto& [name, fingerprint] : present) fingerprint.is_in_doubt = false;
    }
    present = migrate_fingerprints(std::move(present), part, config_, output.identity, earlier,
                                   output.geometry, output.deck_text, output_);
  }
  if (present != recorded) results::save_stamps(output_, output, present);
  bool const is_whole = &part == study_ && times == earlier;
  bool const is_finished = is_whole && output.config == config_;
  bool const has_doubt = is_in_doubt(present);
  if (has_doubt && !is_finished) {
    throw InputError(Problem{
        output_.string(),
        "the deck adds to this output, but its inputs are newer and may have been repaired since",
        "touch the output if they were only copied, or else pass --overwrite with --configs"});
  }
  output.fingerprints = std::move(present);
  return Existing{std::move(output), std::move(times), is_finished, has_doubt,
                  is_whole && !is_finished};
}

void ResultStore::name_stream(results::Output output) const {
  using provenance::Aspect;
  // The present format has fingerprints in place of these.
  std::erase_if(output.identity, [](auto const& entry) {
    return std::ranges::count(std::array{Aspect::source_times, Aspect::sampled_elementals,
                                         Aspect::sampled_perambulators, Aspect::sampled_propagator},
                              entry.first.aspect) > 0;
  });
  output.identity = study::with_config(std::move(output.identity), config_);
  output.config = config_;
  output.deck_text = study_->deck().text;
  write(output, true);
}

ResultStore::Saved ResultStore::saved(study::Times const& times, physics::Geometry const& geometry,
                                      provenance::Fingerprints own) const {
  Saved saved{.fingerprints = std::move(own)};
  std::size_t const pair_size = study_->quantities().sums.size();
  auto const pairs = study_->keys(times, geometry.nt);
  std::map<provenance::Identity, std::filesystem::path> sampled;
  for (auto const& path : results::list_checkpoints(output_)) {
    if (auto checkpoint = results::read_checkpoint(path)) {
      require_same(checkpoint->fingerprints ? without_times(identity_)
                                            : study::with_listed_sources(identity_, times.forward),
                   checkpoint->identity, folder_);
      if (!are_among(checkpoint->values, pairs))
        throw Conflict(folder_, "the source times or the separations");
      std::erase_if(checkpoint->values, [&](auto const& pair) {
        return study::Stage{}.has({pair.first[0]}, geometry.nt) && pair.second.size() < pair_size;
      });
      if (!checkpoint->fingerprints) reorder_one_points(checkpoint->values, study_->quantities());
      saved.values.merge(checkpoint->values);
      if (checkpoint->fingerprints) {
        provenance::merge(saved.fingerprints, *checkpoint->fingerprints);
      } else {
        sampled.try_emplace(std::move(checkpoint->identity), path);
      }
    } else if (files::name_is_taken(path)) {
      ++saved.damaged;
    }
  }
  for (auto const& [identity, path] : sampled) {
    auto const migrated = migrate_fingerprints({}, *study_, config_, identity, times, geometry,
                                               study_->deck().text, path);
    provenance::merge(saved.fingerprints, migrated);
    saved.is_in_doubt = saved.is_in_doubt || is_in_doubt(migrated);
  }
  saved.fingerprints = verified(std::move(saved.fingerprints), study_->deck(), config_, folder_);
  return saved;
}

void ResultStore::claim() const {
  if (!files::name_is_taken(folder_ / claim_name)) {
    try {
      results::write_note(folder_ / claim_name, identity_, false);
    } catch (InputError const&) {  // NOLINT(bugprone-empty-catch): another was first, and is
                                   // checked below
    }
  }
  if (auto const claim = results::read_checkpoint(folder_ / claim_name))
    require_same(without_times(identity_), claim->identity, folder_);
}

void ResultStore::save(results::PairValues values, provenance::Fingerprints fingerprints) const {
  if (values.empty()) return;
  results::Checkpoint const checkpoint{identity_, std::move(values), std::move(fingerprints)};
  auto const write = [&] {
    claim();
    results::write_checkpoint(output_, checkpoint);
  };
  try {
    write();
  } catch (std::system_error const&) {
    // Another job that completes the output removes the folder.
    if (!is_finished()) write();
  }
}

void ResultStore::complete(results::Output output) const {
  output.identity = identity_;
  for (auto& [name, fingerprint] : output.fingerprints) fingerprint.is_in_doubt = false;
  auto const earlier = existing();
  if (earlier && earlier->is_finished) {
    remove_spent_checkpoints(earlier->output);
    return;
  }
  try {
    write(output, earlier || is_to_be_replaced());
  } catch (InputError const&) {
    if (!is_finished()) throw;
  }
  results::remove_checkpoints(output_);
}

void ResultStore::write(results::Output const& output, bool replaces) const {
  Problems problems;
  if (replaces)
    results::check_target(output_, results::FileKind::output, true, output_.string(), problems);
  problems.throw_if_any();
  results::write_output(output_, output, replaces);
  std::error_code ignored;
  std::filesystem::remove(results::stamps_path(output_), ignored);
}
}  // namespace quarkloom::campaign
