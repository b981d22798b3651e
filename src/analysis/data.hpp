// analysis/data.hpp: one correlator matrix over an ensemble, and what is known of its time
// dependence.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/complex.hpp"
#include "core/config.hpp"
#include "physics/traits.hpp"

namespace quarkloom::analysis {
/// What is seen at negative separations and, with a period T, near T.
enum class Backward {
  none,    // nothing, or nothing known: negative separations are left out
  meson,   // the same states: C(a,b; -t) = C(a,b; T-t) = sign(a) sign(b) C(a,b; t)
  baryon,  // other states, of opposite parity
};

/// The term of a multi-hadron state in which one hadron runs forward and the other backward.
using physics::Thermal;

struct TimeModel {
  std::optional<int> period;  // absent with open boundaries, or where it is not known
  Backward backward = Backward::none;
  /// For mesons, +1 or -1 for each operator under time reversal. If empty, they are read off the
  /// data.
  std::vector<int> sink_signs;
  std::vector<int> source_signs;
  Thermal thermal = Thermal::none;  // matters only with a period
  int hadrons = 1;                  // the most that a state holds
  bool may_be_thermal = false;      // nothing says how many hadrons the states hold
};

struct Hadron {
  std::string species;           // "pi" for pip, pi0 and pim
  physics::Momentum momentum{};  // the sizes of its components, ascending
  std::string label;             // as the deck names it

  [[nodiscard]] int p2() const { return physics::squared(momentum); }
  /// Whether symmetries give the two the same energy.
  [[nodiscard]] bool is_like(Hadron const& other) const {
    return species == other.species && momentum == other.momentum;
  }
};

/// The hadrons of an operator, or none if its terms hold different ones.
using Product = std::vector<Hadron>;

struct Data {
  std::string name;              // the place that messages give
  std::vector<Config> configs;   // by stream, each in the order of its Markov chain
  std::vector<int> separations;  // in any order; may be negative or have gaps
  /// Operator names. The GEVP needs the same names on both sides; otherwise the elements are
  /// fitted.
  std::vector<std::string> sinks;
  std::vector<std::string> sources;
  std::vector<Complex> values;  // [configuration, sink, source, separation]
  /// <O> as [configuration, operator], with zeros for operators that have none; or both empty.
  /// The vacuum term of C(a,b) is <sink a> <source b>*.
  std::vector<Complex> sink_one_points;
  std::vector<Complex> source_one_points;
  TimeModel time;
  std::vector<std::string> notes;  // on how the input was read
  /// With a mean of 1, or none. The values and one-point functions carry them already, as
  /// core/reweighting.hpp says.
  std::vector<double> weights;
  std::vector<Product> products;              // of each sink; none in a data set
  std::optional<physics::Momentum> momentum;  // the total one, in units of 2 pi / L

  /// The place in `values`. All four are positions in the lists above.
  [[nodiscard]] std::size_t index(std::size_t config, std::size_t sink, std::size_t source,
                                  std::size_t separation) const {
    return ((config * sinks.size() + sink) * sources.size() + source) * separations.size() +
           separation;
  }
};
}  // namespace quarkloom::analysis
