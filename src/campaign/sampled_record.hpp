// campaign/sampled_record.hpp: the migration of outputs and checkpoints before version 3, which
// know each input by one sampled fingerprint in their identity.
#pragma once
#include <filesystem>

#include "provenance/fingerprint.hpp"
#include "results/output.hpp"
#include "study/study.hpp"

namespace quarkloom::campaign {
/// Adds to `known` each input that it lacks and that still exists, by reading all of it. Throws
/// Conflict if one misses its sample in `identity`, and InputError if one is gone and `deck_text`
/// gave it another name. `place` holds the result. An input that is newer than it, and of which
/// only a sample could be compared, is marked as in doubt.
[[nodiscard]] provenance::Fingerprints migrate_fingerprints(
    provenance::Fingerprints known, study::Study const& study, Config const& config,
    provenance::Identity const& identity, study::Times const& times,
    physics::Geometry const& geometry, std::string const& deck_text,
    std::filesystem::path const& place);
}  // namespace quarkloom::campaign
