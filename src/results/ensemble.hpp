// results/ensemble.hpp: the mean correlators of many configurations, in one file that gvar also
// reads.
#pragma once
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/output.hpp"

namespace quarkloom::results {
/// One configuration. Its values are means over source times.
struct Member {
  Config config;
  std::string program_version;
  std::vector<int> source_times;
  std::vector<std::vector<Complex>>
      correlators;  // each of its record's shape, and then its diagrams
  /// <O> as [operator, separation], and <O^dagger> as [operator]. They are zero unless the operator
  /// has the trait `vacuum`, and then NaN if they were not computed.
  std::vector<Complex> at_sink, at_source;
  int backward_sources = 0;      // the last of `source_times`
  std::optional<double> weight;  // all members have one, or none
};

struct Ensemble {
  std::string deck_text;
  provenance::Identity identity;  // the part that all configurations have in common
  physics::Geometry geometry;
  std::vector<int> separations;
  std::vector<OperatorRecord> operators;      // without their one-point functions
  std::vector<CorrelatorRecord> correlators;  // without their values
  std::vector<Member> members;

  [[nodiscard]] std::vector<Config> configs() const;
};

/// An ensemble of one. The identity is left empty.
[[nodiscard]] Ensemble ensemble_of(Output output);

/// For programs that know no weights: applies them to the values, as core/reweighting.hpp says, and
/// drops them.
[[nodiscard]] Ensemble reweighted(Ensemble ensemble);

/// As write_output().
void write_ensemble(std::filesystem::path const& path, Ensemble const& ensemble, bool overwrite);

/// Throws InputError for any other file, and for one that fails its checksum.
[[nodiscard]] Ensemble read_ensemble(std::filesystem::path const& path);

enum class ResultKind : std::uint8_t { output, ensemble, other_hdf5, text };

/// Throws InputError if the file cannot be opened.
[[nodiscard]] ResultKind kind_of(std::filesystem::path const& path);
}  // namespace quarkloom::results
