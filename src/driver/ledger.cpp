#include "driver/ledger.hpp"

#include <system_error>

#include "driver/identity.hpp"
#include "driver/results.hpp"
#include "driver/sampled_record.hpp"
#include "io/atomic_file.hpp"
#include "io/target.hpp"

namespace quarkloom::driver {
namespace {
constexpr auto claim_name = "claim";

void require_same(io::Identity const& wanted, io::Identity const& found,
                  std::filesystem::path const& path) {
  if (auto const names = difference(wanted, found)) throw Conflict(path, *names);
}
}  // namespace

Ledger::Ledger(Study const& study, int config, io::Identity identity)
    : study_(&study),
      config_(config),
      output_(study.deck().output.at(config)),
      folder_(io::checkpoint_folder(output_)),
      identity_(std::move(identity)) {}

void Ledger::start_again() const {
  // The mark comes first and stays, so that at no moment does an old output count again.
  auto const mark = io::replacement_mark(output_);
  if (io::name_is_taken(output_) || io::name_is_taken(mark)) io::write_note(mark, identity_, true);
  std::error_code ignored;
  for (auto const& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path() != mark) std::filesystem::remove(entry.path());
  }
}

bool Ledger::is_to_be_replaced() const {
  auto const mark = io::read_checkpoint(io::replacement_mark(output_));
  if (!mark) return io::name_is_taken(io::replacement_mark(output_));
  // The mark knows the deck, but not the inputs.
  require_same(mark->identity, identity_, folder_);
  return true;
}

std::optional<Ledger::Finished> Ledger::finished() const {
  if (!io::name_is_taken(output_) || is_to_be_replaced()) return {};
  io::Output output;
  try {
    output = io::read_output(output_);
  } catch (InputError const& error) {
    throw InputError(
        Problem{output_.string(),
                "the output exists, but is damaged or not ours: " + error.problems().front().cause,
                "delete it and run again; if it is only damaged, --overwrite with --configs for it "
                "alone does too"});
  }
  require_same(identity_, output.identity, output_);
  auto const recorded = io::newest_fingerprints(output_, output);
  Migrated present{verified(recorded, study_->deck(), config_, output_)};
  if (output.format_version < 3) {
    present = migrate_fingerprints(std::move(present.fingerprints), *study_, config_,
                                   output.identity, output.geometry, output.deck_text, output_);
  }
  if (present.fingerprints != recorded) io::save_stamps(output_, output, present.fingerprints);
  return Finished{output.geometry, std::move(output.identity), present.is_in_doubt};
}

Ledger::Saved Ledger::saved(io::Geometry const& geometry, io::Fingerprints own) const {
  Saved saved{.fingerprints = std::move(own)};
  std::size_t const pair_size = element_outputs(*study_).size();
  std::map<io::Identity, std::filesystem::path> sampled;
  for (auto const& path : io::list_checkpoints(output_)) {
    if (auto checkpoint = io::read_checkpoint(path)) {
      require_same(identity_, checkpoint->identity, folder_);
      std::erase_if(checkpoint->values,
                    [&](auto const& pair) { return pair.second.size() < pair_size; });
      saved.values.merge(checkpoint->values);
      if (checkpoint->fingerprints) {
        io::merge(saved.fingerprints, *checkpoint->fingerprints);
      } else {
        sampled.try_emplace(std::move(checkpoint->identity), path);
      }
    } else if (io::name_is_taken(path)) {
      ++saved.damaged;
    }
  }
  for (auto const& [identity, path] : sampled) {
    auto const migrated =
        migrate_fingerprints({}, *study_, config_, identity, geometry, study_->deck().text, path);
    io::merge(saved.fingerprints, migrated.fingerprints);
    saved.is_in_doubt = saved.is_in_doubt || migrated.is_in_doubt;
  }
  saved.fingerprints = verified(std::move(saved.fingerprints), study_->deck(), config_, folder_);
  return saved;
}

void Ledger::claim() const {
  if (!io::name_is_taken(folder_ / claim_name)) {
    try {
      io::write_note(folder_ / claim_name, identity_, false);
    } catch (InputError const&) {  // NOLINT(bugprone-empty-catch): another was first, and is
                                   // checked below
    }
  }
  if (auto const claim = io::read_checkpoint(folder_ / claim_name))
    require_same(identity_, claim->identity, folder_);
}

void Ledger::save(io::PairValues values, io::Fingerprints fingerprints) const {
  if (values.empty()) return;
  io::Checkpoint const checkpoint{identity_, std::move(values), std::move(fingerprints)};
  auto const write = [&] {
    claim();
    io::write_checkpoint(output_, checkpoint);
  };
  try {
    write();
  } catch (std::system_error const&) {
    // Another job that completes the output removes the folder.
    if (!finished()) write();
  }
}

void Ledger::complete(io::Output output) const {
  output.identity = identity_;
  bool const replaces = is_to_be_replaced();
  Problems problems;
  if (replaces) io::check_target(output_, io::FileKind::output, true, output_.string(), problems);
  problems.throw_if_any();
  try {
    io::write_output(output_, output, replaces);
    std::error_code ignored;
    std::filesystem::remove(io::stamps_path(output_), ignored);
  } catch (InputError const&) {
    if (!finished()) throw;
  }
  io::remove_checkpoints(output_);
}
}  // namespace quarkloom::driver
