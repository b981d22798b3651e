// deck/deck.hpp: the validated description of a run.
#pragma once
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/numbered_path.hpp"
#include "formats/format.hpp"
#include "physics/boundary.hpp"
#include "physics/operator.hpp"
#include "physics/vouched.hpp"

namespace quarkloom::deck {
/// A path that may hold {cfg}. Every `place` in this file reads "deck.yaml:14".
struct PathPattern {
  std::filesystem::path folder;  // the deck's; never searched for {cfg}
  std::string pattern;           // empty if the deck's entry is missing or faulty
  std::string place;

  /// Empty if the pattern is. A {t0} in it stands for 0.
  [[nodiscard]] std::filesystem::path at(int config) const;

  /// The files by source time, if the pattern holds {t0}.
  [[nodiscard]] std::optional<NumberedPath> per_source(int config) const;
};

/// What is left out comes from the file.
struct Propagator {
  PathPattern file, dataset;
  std::optional<std::array<int, 4>> source;  // x, y, z, t
  std::optional<physics::Boundary> boundary;
};

struct Quark {
  std::string name;
  PathPattern perambulators;
  bool g5_hermitian = true;
  std::string place;
  Propagator propagator;   // in place of perambulators, in a point-to-all deck
  formats::Layout layout;  // of the perambulators
};

struct Flavor {
  std::string name;
  int quark = 0;  // index into Deck::quarks
};

struct NamedOperator {
  std::string name;
  physics::Operator value;
  std::string definition;                   // the expression as written
  std::vector<std::string> hadron_content;  // each distinct product, as "pip(0,0,1) pi0(0,0,-1)"
  std::string place;
};

struct Correlator {
  std::string name;
  std::vector<int> sinks, sources;  // indices into Deck::operators
  std::string place;
};

struct IntegerList {
  std::vector<int> values;  // distinct, in the deck's order
  std::string place;
};

struct Deck {
  std::filesystem::path path;
  std::string text;
  std::vector<std::filesystem::path> included;
  std::string included_definitions;  // as lines of comment, for the record
  bool point_to_all = false;  // then `sources` is {0}: times count from each propagator's source
  IntegerList configs, sources, separations;
  std::vector<Quark> quarks;
  std::vector<Flavor> flavors;
  PathPattern elementals, output;
  formats::Layout elementals_layout;
  std::optional<PathPattern> baryon_elementals;  // if they are not with the mesons
  std::optional<int> vectors;
  std::string vectors_place;
  physics::Vouched vouched;
  std::vector<NamedOperator> operators;
  std::vector<Correlator> correlators;
};

/// Parses `text` as the deck at `path`, and adds every fault to `problems`. Faulty entries, and
/// those that depend on them, are left out or left empty. What remains is consistent, so that the
/// caller can go on to check the input files and report everything together. Unless it
/// follows includes, it opens no file, and leaves out what those would define.
[[nodiscard]] Deck parse(std::string text, std::filesystem::path const& path, Problems& problems,
                         bool follows_includes = false);

/// As parse(), with the includes. Throws InputError only if the file cannot be read at all.
[[nodiscard]] Deck load(std::filesystem::path const& path, Problems& problems);
}  // namespace quarkloom::deck
