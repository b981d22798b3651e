// campaign/result_store.hpp: what is on disk for one configuration: its output, or checkpoints
// toward it.
//
// Every file appears whole and carries its identity, and nothing is locked. So any number of ranks
// and jobs can share a store, and one that is killed leaves nothing that misleads the next.
#pragma once
#include <filesystem>
#include <optional>

#include "campaign/extension.hpp"
#include "campaign/input_record.hpp"
#include "results/checkpoint.hpp"
#include "results/output.hpp"
#include "study/study.hpp"

namespace quarkloom::campaign {
/// Its members throw Conflict if a file has another identity, or other inputs than the present.
class ResultStore {
 public:
  /// Entries that `identity` lacks are not compared.
  ResultStore(study::Study const& study, Config const& config, provenance::Identity identity);

  /// Discards the checkpoints, and marks the output as one to be replaced. The mark outlasts this
  /// run, so that no command takes the old output for finished work.
  void start_again() const;

  struct Existing {
    results::Output output;    // with the present fingerprints
    study::Times times;        // that the deck now asks for
    bool is_finished = false;  // or else the deck adds to it
    bool is_in_doubt = false;  // see campaign/sampled_record.hpp
    bool lacks_only_its_stream = false;
  };
  /// Nothing if there is no output, or it is to be replaced. Throws InputError if it is damaged.
  [[nodiscard]] std::optional<Existing> existing() const;
  [[nodiscard]] bool is_finished() const;

  /// Writes an output that lacks only its stream again, which needs none of its inputs.
  void name_stream(results::Output output) const;

  /// Removes the checkpoints if the output holds all their work, as it does after a kill just
  /// before their removal. Others belong to a deck that adds to it.
  void remove_spent_checkpoints(results::Output const& output) const;

  struct Saved {
    results::PairValues values;
    provenance::Fingerprints fingerprints;
    std::size_t damaged = 0;  // files
    bool is_in_doubt = false;
  };
  /// The checkpoints, joined with what this process has computed from the inputs `own`. Leaves out
  /// the pairs of version 1 if they lack one-point functions.
  [[nodiscard]] Saved saved(study::Times const& times, physics::Geometry const& geometry,
                            provenance::Fingerprints own = {}) const;

  /// The first to save claims the store. A run with another identity then gets a Conflict.
  void save(results::PairValues values, provenance::Fingerprints fingerprints) const;

  /// Writes the output in place of any that it adds to, unless another process has just done so,
  /// and removes the checkpoints.
  void complete(results::Output output) const;

 private:
  [[nodiscard]] bool is_to_be_replaced() const;
  void claim() const;
  void write(results::Output const& output, bool replaces) const;
  [[nodiscard]] study::Study const& compare(results::Output const& output,
                                            study::Times const& times) const;

  study::Study const* study_;
  Config config_;
  std::filesystem::path output_, folder_;
  provenance::Identity identity_;
};
}  // namespace quarkloom::campaign
