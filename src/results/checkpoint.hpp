// results/checkpoint.hpp: finished time pairs of a configuration whose output is not complete yet.
#pragma once
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "results/output.hpp"

namespace quarkloom::results {
/// By source and sink time: the quantities of study/quantities.hpp, without the boundary's sign. A
/// checkpoint of version 1 lacks the one-point functions.
using PairValues = std::map<std::array<int, 2>, std::vector<Complex>>;

struct Checkpoint {
  provenance::Identity identity;
  PairValues values;
  std::optional<provenance::Fingerprints> fingerprints;  // none before version 3
};

/// The hidden folder beside an output that holds its checkpoints.
[[nodiscard]] std::filesystem::path checkpoint_folder(std::filesystem::path const& output);

/// Adds a file, whole or not at all, named after its content.
void write_checkpoint(std::filesystem::path const& output, Checkpoint const& checkpoint);

/// Writes a checkpoint without pairs under a name of its own, as write_atomically() does.
void write_note(std::filesystem::path const& path, provenance::Identity const& identity,
                bool overwrite);

[[nodiscard]] std::vector<std::filesystem::path> list_checkpoints(
    std::filesystem::path const& output);

/// Nothing if the file is damaged or has gone. Throws InputError if a newer program wrote it.
[[nodiscard]] std::optional<Checkpoint> read_checkpoint(std::filesystem::path const& path);

/// The file that marks an output as one that `run --overwrite` is to replace.
[[nodiscard]] std::filesystem::path replacement_mark(std::filesystem::path const& output);

/// The hidden file beside an output that holds its fingerprints with newer stamps. It spares
/// reading inputs again that were only copied or touched, and leaves the output as it is.
[[nodiscard]] std::filesystem::path stamps_path(std::filesystem::path const& output);

/// Those of that file if it belongs to this very output, and otherwise the output's own.
[[nodiscard]] provenance::Fingerprints newest_fingerprints(std::filesystem::path const& path,
                                                           Output const& output);

/// Failing to write them is no error, since a finished campaign may be write-protected.
void save_stamps(std::filesystem::path const& path, Output const& output,
                 provenance::Fingerprints const& fingerprints);

/// Another job may be adding or removing some meanwhile, so failing to remove them is no error.
void remove_checkpoints(std::filesystem::path const& output);
}  // namespace quarkloom::results
