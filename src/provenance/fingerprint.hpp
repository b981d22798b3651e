// provenance/fingerprint.hpp: the record of every input value that a result was computed from.
#pragma once
#include <atomic>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "physics/operator.hpp"

namespace quarkloom::provenance {
/// An array of the inputs, by what it is to a deck, wherever and however it is stored.
struct ArrayName {
  enum class Kind : std::uint8_t { perambulator, elemental, propagator, inserted, noise, solution };

  Kind kind = Kind::perambulator;
  std::vector<std::string> flavors;  // of a quark, sorted; or one for each end of an inserted line
  int source_time = 0;               // of a perambulator, or the time projector of a solution
  physics::Elemental elemental;
  std::string line;  // which of the inserted ones, or a kind of line that has this noise
  int noise = 0;

  [[nodiscard]] bool is_stochastic() const { return kind == Kind::noise || kind == Kind::solution; }
  auto operator<=>(ArrayName const&) const = default;
};

/// "the perambulators of flavor d and u from t0 = 4".
[[nodiscard]] std::string describe(ArrayName const& name);

/// By index along the array's first axis.
using HashesByRow = std::map<int, std::uint64_t>;

struct Fingerprint {
  HashesByRow rows;
  std::string origin;        // the file as the deck names it, and the keys that say how to read it
  std::string stamp;         // of that file; see provenance/file_stamp.hpp
  bool is_in_doubt = false;  // hashed after its result was made; see campaign/sampled_record.hpp

  bool operator==(Fingerprint const&) const = default;
};

using Fingerprints = std::map<ArrayName, Fingerprint>;

/// Adds `more` to `all`. An array that two records saw in different files loses its stamp, and a
/// row that they saw with different values gets a hash that no values have.
void merge(Fingerprints& all, Fingerprints const& more);

/// As docs/files.md describes it.
[[nodiscard]] std::string to_json(Fingerprints const& fingerprints);

/// Nothing if the text is malformed.
[[nodiscard]] std::optional<Fingerprints> fingerprints_from_json(std::string const& text);

/// Takes the hashes of an array's rows from any thread, without allocating.
class RowHashes {
 public:
  explicit RowHashes(std::size_t rows) : hashes_(rows) {}

  [[nodiscard]] bool has(int row) const { return hashes_[row] != 0; }
  void set(int row, std::uint64_t hash) { hashes_[row] = hash; }

  /// Another row with the same hash, if there is one.
  [[nodiscard]] std::optional<int> twin_of(int row) const;
  [[nodiscard]] HashesByRow so_far() const;

 private:
  std::vector<std::atomic<std::uint64_t>> hashes_;
};
}  // namespace quarkloom::provenance
