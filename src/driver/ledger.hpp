// driver/ledger.hpp: what is on disk for one configuration: its output, or checkpoints toward it.
//
// Every file appears whole and carries its identity, and nothing is locked. So any number of ranks
// and jobs can share a ledger, and one that is killed leaves nothing that misleads the next.
#pragma once
#include <filesystem>
#include <optional>

#include "driver/input_record.hpp"
#include "driver/study.hpp"
#include "io/checkpoint.hpp"
#include "io/output.hpp"

namespace quarkloom::driver {
/// Its members throw Conflict if a file has another identity, or other inputs than the present.
class Ledger {
 public:
  /// Entries that `identity` lacks are not compared.
  Ledger(Study const& study, int config, io::Identity identity);

  /// Discards the checkpoints, and marks the output as one to be replaced. The mark outlasts this
  /// run, so that no command takes the old output for finished work.
  void start_again() const;

  struct Finished {
    io::Geometry geometry;
    io::Identity identity;
    bool is_in_doubt = false;  // see driver/sampled_record.hpp
  };
  /// Nothing if there is no output, or it is to be replaced. Throws InputError if it is damaged.
  [[nodiscard]] std::optional<Finished> finished() const;

  struct Saved {
    io::PairValues values;
    io::Fingerprints fingerprints;
    std::size_t damaged = 0;  // files
    bool is_in_doubt = false;
  };
  /// The checkpoints, joined with what this process has computed from the inputs `own`. Leaves out
  /// the pairs of version 1 if they lack one-point functions.
  [[nodiscard]] Saved saved(io::Geometry const& geometry, io::Fingerprints own = {}) const;

  /// The first to save claims the ledger. A run with another identity then gets a Conflict.
  void save(io::PairValues values, io::Fingerprints fingerprints) const;

  /// Writes the output unless another process has just done so, and removes the checkpoints.
  void complete(io::Output output) const;

 private:
  [[nodiscard]] bool is_to_be_replaced() const;
  void claim() const;

  Study const* study_;
  int config_;
  std::filesystem::path output_, folder_;
  io::Identity identity_;
};
}  // namespace quarkloom::driver
