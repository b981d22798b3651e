#include "campaign/result_store.hpp"

#include <algorithm>
#include <system_error>

#include "campaign/pair_values.hpp"
#include "campaign/sampled_record.hpp"
#include "files/atomic_file.hpp"
#include "provenance/file_stamp.hpp"
#include "results/target.hpp"

namespace quarkloom::campaign {
namespace {
constexpr auto claim_name = "claim";

void require_same(provenance::Identity const& wanted, provenance::Identity const& found,
                  std::filesystem::path const& path) {
  if (auto const names = difference(wanted, found)) throw Conflict(path, *names);
}

bool is_in_doubt(provenance::Fingerprints const& all) {
  return std::ranges::any_of(all, [](auto const& entry) { return entry.second.is_in_doubt; });
}
}  // namespace

ResultStore::ResultStore(study::Study const& study, int config, provenance::Identity identity)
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
  // The mark knows the deck, but not the inputs.
  require_same(mark->identity, identity_, folder_);
  return true;
}

std::optional<ResultStore::Finished> ResultStore::finished() const {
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
  require_same(identity_, output.identity, output_);
  auto const recorded = results::newest_fingerprints(output_, output);
  auto present = verified(recorded, study_->deck(), config_, output_);
  if (output.format_version < 3) {
    // A user settles a doubt by touching the output.
    if (!provenance::changed_after(results::stamps_path(output_), output_)) {
      for (auto& [name, fingerprint] : present) fingerprint.is_in_doubt = false;
    }
    present = migrate_fingerprints(std::move(present), *study_, config_, output.identity,
                                   output.geometry, output.deck_text, output_);
  }
  if (present != recorded) results::save_stamps(output_, output, present);
  return Finished{output.geometry, std::move(output.identity), is_in_doubt(present)};
}

ResultStore::Saved ResultStore::saved(physics::Geometry const& geometry,
                                      provenance::Fingerprints own) const {
  Saved saved{.fingerprints = std::move(own)};
  std::size_t const pair_size = element_outputs(*study_).size();
  std::map<provenance::Identity, std::filesystem::path> sampled;
  for (auto const& path : results::list_checkpoints(output_)) {
    if (auto checkpoint = results::read_checkpoint(path)) {
      require_same(identity_, checkpoint->identity, folder_);
      std::erase_if(checkpoint->values,
                    [&](auto const& pair) { return pair.second.size() < pair_size; });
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
    auto const migrated =
        migrate_fingerprints({}, *study_, config_, identity, geometry, study_->deck().text, path);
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
    require_same(identity_, claim->identity, folder_);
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
    if (!finished()) write();
  }
}

void ResultStore::complete(results::Output output) const {
  output.identity = identity_;
  for (auto& [name, fingerprint] : output.fingerprints) fingerprint.is_in_doubt = false;
  bool const replaces = is_to_be_replaced();
  Problems problems;
  if (replaces)
    results::check_target(output_, results::FileKind::output, true, output_.string(), problems);
  problems.throw_if_any();
  try {
    results::write_output(output_, output, replaces);
    std::error_code ignored;
    std::filesystem::remove(results::stamps_path(output_), ignored);
  } catch (InputError const&) {
    if (!finished()) throw;
  }
  results::remove_checkpoints(output_);
}
}  // namespace quarkloom::campaign
