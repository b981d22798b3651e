// deck/deck.hpp: the validated description of a run.
#pragma once
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/config.hpp"
#include "core/error.hpp"
#include "core/numbered_path.hpp"
#include "deck/config_table.hpp"
#include "formats/format.hpp"
#include "physics/boundary.hpp"
#include "physics/current.hpp"
#include "physics/operator.hpp"
#include "physics/vouched.hpp"

namespace quarkloom::deck {
/// A path that may hold {cfg} and {stream}. Every `place` in this file reads "deck.yaml:14".
struct PathPattern {
  std::filesystem::path folder;  // the deck's; never searched for {cfg}
  std::string pattern;           // empty if the deck's entry is missing or faulty
  std::string place;

  /// Empty if the pattern is. A {t0} in it stands for 0.
  [[nodiscard]] std::filesystem::path at(Config const& config) const;

  /// The files by source time, if the pattern holds {t0}.
  [[nodiscard]] std::optional<NumberedPath> per_source(Config const& config) const;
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
  Propagator propagator;                        // in place of perambulators, in a point-to-all deck
  formats::Layout layout;                       // of the perambulators
  bool annihilates = true;                      // whether its lines may start and end on one side
  physics::Pools pools = physics::exact_lines;  // indices into Deck::pools
};

/// The noises that some kinds of a quark's lines share.
struct Pool {
  int quark = 0;
  std::string place;
  PathPattern solutions, random_vectors;  // which may hold {noise}
  std::vector<int> noises;                // sorted
  formats::Layout layout;
};

struct Flavor {
  std::string name;
  int quark = 0;              // index into Deck::quarks
  bool is_conjugate = false;  // a twisted-mass partner, whose lines are its quark's mirrored
};

struct NamedOperator {
  std::string name;
  physics::Operator value;
  std::string definition;                   // the expression as written
  std::vector<std::string> hadron_content;  // each distinct product, as "pip(0,0,1) pi0(0,0,-1)"
  std::string place;
};

struct Matrix {
  std::vector<int> sinks, sources;  // indices into Deck::operators

  bool operator==(Matrix const&) const = default;
};

struct Correlator {
  std::string name;
  std::vector<int> sinks,
      sources;  // of its first matrix, whose operators name its rows and columns
  std::string place;
  std::vector<Matrix> partners;  // of the same shape; the correlator is the mean of all
  bool by_diagram = false;
  bool is_channel = false;  // then its partners are images under the cubic group

  [[nodiscard]] std::vector<Matrix> matrices() const;
  bool operator==(Correlator const&) const = default;
};

/// Keeps the products whose energy without interactions is at most `energy` in their rest frame.
struct EnergyBound {
  double energy = 0;
  double extent = 0;  // of the box, in the inverse of the energy's unit
  std::map<std::string, double> masses;
};

/// Complete bases of single hadrons.
struct SingleHadrons {
  std::vector<std::string> flavors;  // each as the name of a hadron that has it
  int derivatives = 0;               // the most
  bool has_hybrids = true;
};

struct Channel {
  std::string name, place;
  std::map<std::string, std::string> places;  // of its keys
  std::vector<std::string> products;          // each like "pi,pi"
  std::optional<int> twice_isospin, twice_third, max_p2, g_parity;
  SingleHadrons singles;
  std::vector<physics::Momentum> momenta{physics::Momentum{}};
  std::vector<std::string> irreps;  // all, if there are none
  std::vector<std::filesystem::path> tables;
  std::optional<EnergyBound> bound;
  bool is_averaged = true, by_diagram = false;
};

struct IntegerList {
  std::vector<int> values;  // distinct, in the deck's order
  std::string place;

  bool operator==(IntegerList const&) const = default;
};

struct NamedCurrent {
  std::string name;  // as written, without spaces
  physics::Current value;

  bool operator==(NamedCurrent const&) const = default;
};

/// A correlator with currents.
struct ThreePoint {
  std::string name;
  Matrix operators;
  std::string place;
  std::vector<NamedCurrent> currents;
  bool is_connected = false;  // whether a current that closes on itself is left out
  IntegerList separations;
  physics::Insertions insertions;

  bool operator==(ThreePoint const&) const = default;
};

/// Lines through a current.
struct Inserted {
  std::string place;
  std::array<int, 2> quarks{};  // of the current's antiquark field, and of its quark field
  PathPattern perambulators;

  // In a point-to-all deck, one propagator takes their place.
  Propagator propagator;
  physics::Bilinear bilinear;
  Complex factor = 1;       // of its spin matrix, against the bilinear's
  std::optional<int> time;  // unless the current is summed over all
};

struct ConfigList {
  std::vector<Config> values;  // distinct, in the deck's order
  std::string place;
};

struct SourceList : IntegerList {
  bool is_stored = false;  // then the perambulators give the values
};

struct Offsets {
  ConfigTable table;
  std::filesystem::path file;  // that the table is yet to be read from, if any
  std::string place;
};

struct Deck {
  std::filesystem::path path;
  std::string text;
  std::vector<std::filesystem::path> included;  // and its other text files
  std::string included_definitions;             // as lines of comment, for the record
  bool point_to_all = false;  // then `sources` is {0}: times count from each propagator's source
  bool has_streams = false;
  ConfigList configs;
  SourceList sources, backward;
  std::optional<Offsets> offsets;
  IntegerList separations;
  std::vector<Quark> quarks;
  std::vector<Flavor> flavors;
  PathPattern elementals, output;
  formats::Layout elementals_layout;
  std::optional<PathPattern> baryon_elementals;  // if they are not with the mesons
  std::optional<int> vectors;
  std::string vectors_place;
  physics::Vouched vouched;
  std::vector<NamedOperator> operators;
  std::vector<Correlator> correlators;  // the two-point functions
  std::vector<Channel> channels;        // see operators/deck_channels.hpp
  std::vector<ThreePoint> three_point;
  std::vector<Inserted> inserted;
  std::string insertions_place;
  std::vector<Pool> pools;

  /// Null if there is none. The last two tell only propagators apart.
  [[nodiscard]] Inserted const* find_inserted(std::array<int, 2> pair,
                                              physics::Bilinear const& bilinear,
                                              std::optional<int> time) const;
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
