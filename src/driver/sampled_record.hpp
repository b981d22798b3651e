// driver/sampled_record.hpp: the migration of outputs and checkpoints before version 3, which know
// each input by one sampled fingerprint in their identity.
#pragma once
#include <filesystem>

#include "driver/study.hpp"
#include "io/fingerprint.hpp"
#include "io/output.hpp"

namespace quarkloom::driver {
struct Migrated {
  io::Fingerprints fingerprints;
  bool is_in_doubt = false;  // an input is newer than the result, and only a sample was compared
};

/// Adds to `known` each input that it lacks and that still exists, by reading all of it. Throws
/// Conflict if one misses its sample in `identity`, and InputError if one is gone and `deck_text`
/// gave it another name. `place` holds the result.
[[nodiscard]] Migrated migrate_fingerprints(io::Fingerprints known, Study const& study, int config,
                                            io::Identity const& identity, io::Geometry geometry,
                                            std::string const& deck_text,
                                            std::filesystem::path const& place);

/// Whether an entry of an identity is a sampled fingerprint.
[[nodiscard]] bool is_sampled_fingerprint(std::string const& entry);
}  // namespace quarkloom::driver
