// results/output.hpp: writes and reads one configuration's correlators.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "core/config.hpp"
#include "physics/boundary.hpp"
#include "physics/current.hpp"
#include "physics/traits.hpp"
#include "provenance/fingerprint.hpp"
#include "provenance/identity.hpp"

namespace quarkloom::results {
struct OperatorRecord {
  std::string name;
  std::string definition;
  std::vector<std::string> hadron_content;
  bool fermionic = false;  // an odd number of quark fields
  physics::Traits traits;
  /// The one-point functions, where a correlator's vacuum term needs them: <O> as [source time,
  /// separation], and <O^dagger> as [source time].
  std::vector<Complex> at_sink, at_source;

  bool operator==(OperatorRecord const&) const = default;
};

/// What a correlator with currents has beyond its operators.
struct ThreePointAxes {
  std::vector<std::string> currents;
  physics::Insertions insertions;
  std::vector<int> separations;  // in place of the output's
  bool is_connected = false;

  bool operator==(ThreePointAxes const&) const = default;
};

struct CorrelatorRecord {
  std::string name;
  std::vector<std::string> sinks, sources;  // operator names
  std::vector<Complex> per_source;  // [source time, sink operator, source operator, separation]
  int matrices = 1;                 // that it is the mean of; the operators are those of the first
  bool lacks_one_points = false;    // it is such a mean, and has a vacuum term
  bool by_diagram = false;
  std::map<std::string, std::vector<Complex>> diagrams;  // by label, each like `per_source`
  /// Then the current and the insertion time are axes too, before the separation.
  std::optional<ThreePointAxes> three_point;

  [[nodiscard]] std::vector<int> separations(std::vector<int> const& of_output) const {
    return three_point ? three_point->separations : of_output;
  }
  /// Of one source time.
  [[nodiscard]] std::vector<std::size_t> shape(std::vector<int> const& of_output) const;

  bool operator==(CorrelatorRecord const&) const = default;
};

struct Output {
  std::string program_version;
  std::string deck_text;
  Config config;
  std::vector<std::filesystem::path> inputs;
  physics::Geometry geometry;
  std::vector<int> source_times, separations;
  std::vector<OperatorRecord> operators;
  std::vector<CorrelatorRecord> correlators;
  provenance::Identity identity;
  /// Of the file that was read. Version 1 has no traits or one-point functions, and before version
  /// 3 the identity samples the inputs in place of `fingerprints`.
  int format_version = 3;
  provenance::Fingerprints fingerprints;
  std::string deck_folder;   // absolute; empty before version 3
  int backward_sources = 0;  // the last of `source_times`

  bool operator==(Output const&) const = default;
};

/// What a correlator shows at negative separations, and near nt.
enum class Backward : std::uint8_t {
  none,    // the boundary is open
  meson,   // its mirror image, with the operators' signs
  mixed,   // mesons, but an operator has no sign
  baryon,  // states of the other parity
};

struct TimeDependence {
  Backward backward = Backward::none;
  physics::Thermal thermal = physics::Thermal::none;
};

[[nodiscard]] TimeDependence time_dependence(CorrelatorRecord const& correlator,
                                             std::vector<OperatorRecord> const& operators,
                                             physics::Boundary boundary);

/// Throws std::out_of_range if there is no such operator.
[[nodiscard]] std::size_t index_of(std::vector<OperatorRecord> const& operators,
                                   std::string const& name);

/// Creates missing folders, writes under a temporary name, flushes to disk and renames. A failure
/// leaves no file behind and an earlier result whole. Without `overwrite` a file that exists by
/// then is kept, and InputError is thrown. So it is if a value is not finite. A full disk, like
/// any other failure to write, throws another std::runtime_error.
void write_output(std::filesystem::path const& path, Output const& output, bool overwrite);

/// Reads back what write_output() wrote. Throws InputError for any other file, and for one
/// that fails its checksum.
[[nodiscard]] Output read_output(std::filesystem::path const& path);

/// Covers all of an output, with `means` for its correlators.
[[nodiscard]] std::string checksum_of(Output const& output,
                                      std::vector<std::vector<Complex>> const& means);

/// For each of `sources`: 1, or -1 for the last `backward`.
[[nodiscard]] std::vector<int> directions_of(std::size_t sources, int backward);

/// The mean over the first axis, which is the source time.
[[nodiscard]] std::vector<Complex> mean_over_sources(std::vector<Complex> const& per_source,
                                                     std::size_t source_times);
}  // namespace quarkloom::results
