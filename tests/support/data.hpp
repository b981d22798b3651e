// support/data.hpp: one configuration's inputs in memory, and seeded random ones for any deck.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "deck/deck.hpp"
#include "formats/input_writer.hpp"
#include "inputs/inputs.hpp"
#include "physics/spin.hpp"

namespace quarkloom::support {
using Values = std::vector<Complex>;

/// [to][from], each [sink spin, source spin, sink vector, source vector] in the Dirac-Pauli basis.
using Perambulator = std::vector<std::vector<Values>>;

struct Shape {
  int nt = 4;
  int vectors = 3;
  physics::Boundary boundary = physics::Boundary::antiperiodic;
  physics::GammaBasis basis = physics::GammaBasis::degrand_rossi;  // of the files only
  bool declares_derivatives = false;  // then elementals such as Dxy have their symmetries
};

struct InsertedLine {
  std::array<int, 2> quarks{};
  physics::Bilinear bilinear;
  int to = 0, from = 0, time = 0;

  auto operator<=>(InsertedLine const&) const = default;
};

struct Data {
  Shape shape;
  std::map<std::string, Perambulator> quarks;                    // by the quark's name
  std::map<physics::Elemental, std::vector<Values>> elementals;  // [t], each [i, j] or [i, j, k]
  std::map<InsertedLine, Values> inserted;                       // each as a line of a Perambulator
};

/// Parses a deck that must be faultless. Throws InputError otherwise.
[[nodiscard]] deck::Deck parse_deck(std::string const& text,
                                    std::filesystem::path const& path = "deck.yaml");

/// Likewise from a file, with its includes.
[[nodiscard]] deck::Deck load_deck(std::filesystem::path const& path);

/// Every line of every quark and through every current, and every elemental of every operator, with
/// the symmetries that the deck promises and no others: a local meson at rest is hermitian, but not
/// the unit matrix. Entries are scaled so that a diagram is of order one.
[[nodiscard]] Data random_inputs(deck::Deck const& deck, Shape const& shape, unsigned seed);

/// In the shape's basis, with all source times.
[[nodiscard]] formats::PerambulatorData as_stored(Perambulator const& tau, Shape const& shape);

/// Writes the files that the deck names for `config`, with all source times, and their folders.
/// Replaces no file.
void write_inputs(deck::Deck const& deck, Data const& data, Config const& config);
}  // namespace quarkloom::support
