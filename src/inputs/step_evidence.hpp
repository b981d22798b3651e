// inputs/step_evidence.hpp: adds up time steps, and says what they clearly show. The limits come
// from the measurements in docs/files.md.
#pragma once
#include <array>
#include <map>
#include <optional>
#include <string>

#include "inputs/time_step.hpp"
#include "physics/boundary.hpp"
#include "physics/operator.hpp"

namespace quarkloom::inputs {
/// A fault in words, to follow "the perambulators".
struct Misfit {
  std::string cause, remedy;
};

/// The mean cosine of one hadron under each reading.
struct Agreement {
  std::array<double, readings.size()> cosines{};
  double noise = 0;  // the deviation of unrelated data
  double least = 0;  // right data stay above this; 0 if there are too few vectors to tell

  [[nodiscard]] bool is_clear() const;
  [[nodiscard]] bool is_in_doubt() const { return noise > 0 && !is_clear(); }
  [[nodiscard]] std::optional<Misfit> misfit(char const* hadron) const;
};

/// Which spin structure dominates.
class SpinEvidence {
 public:
  void add(TimeStep const& step);

  /// It takes less to name the cause of data that are `known_wrong` than to refuse them.
  [[nodiscard]] std::optional<Misfit> misfit(bool known_wrong) const;

 private:
  double right_ = 0, reversed_ = 0, chiral_ = 0;
  int count_ = 0;
};

/// Without `all_readings`, these look only at the data as stored, which takes a fifth of the time.
class PionEvidence {
 public:
  explicit PionEvidence(bool all_readings) : all_readings_(all_readings) {}

  void add(TimeStep const& step, physics::Momentum p, HadronEnds phi, std::size_t n);
  [[nodiscard]] Agreement agreement() const;

  /// Whether a pion moves another way than its elemental's name says. Unless the deck
  /// `has_directions`, that counts only if swapped spins could be the cause.
  [[nodiscard]] std::optional<Misfit> wrong_direction(bool has_directions) const;

 private:
  struct Current {
    std::array<double, 3> sum{};
    double variance = 0;
    int count = 0;
  };
  bool all_readings_;
  std::array<double, readings.size()> sums_{};
  double variance_ = 0, expected_ = 0;
  int count_ = 0;
  std::map<physics::Momentum, Current> currents_;
};

class BaryonEvidence {
 public:
  explicit BaryonEvidence(bool all_readings) : all_readings_(all_readings) {}

  void add(TimeStep const& step, bool crosses_boundary, HadronEnds phi, std::size_t n);
  [[nodiscard]] Agreement agreement() const;

  /// Whether a step across the boundary has the sign of the other boundary.
  [[nodiscard]] std::optional<Misfit> wrong_boundary(physics::Boundary boundary) const;

 private:
  struct Steps {
    std::array<Complex, readings.size()> sums{};
    int count = 0;
  };
  bool all_readings_;
  Steps inside_, across_;
  double variance_ = 0, least_ = 0;
};
}  // namespace quarkloom::inputs
