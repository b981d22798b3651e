// analysis/three_point/matrix_elements.hpp: from three-point functions to matrix elements between
// levels. See docs/matrix-elements.md.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/pencil.hpp"
#include "analysis/results.hpp"

namespace quarkloom::analysis {
struct InsertionTime {
  int separation = 0, insertion = 0;
};

struct ThreePointData {
  struct Current {
    std::string name;
    std::vector<physics::Momentum> momenta;  // of its terms, if they are known
  };

  std::string name;
  std::vector<Config> configs;
  std::vector<std::string> sinks, sources;
  std::vector<Current> currents;
  bool is_summed = false;             // over all insertion times
  std::vector<InsertionTime> times;   // sorted, and none outside source and sink
  std::vector<Complex> values;        // [configuration, sink, source, current, time], reweighted
  bool may_smear_ends_apart = false;  // so that an operator's overlaps differ at sink and source
};

/// A level of a two-point function, at one end of a three-point function.
struct State {
  std::string name;
  Level level;
  Chain chain;
  Vector weights;  // of that end's operators
  std::optional<physics::Momentum> momentum;
  bool is_negative = false;  // its two-point function, whose series is positive
};

/// Of one separation. A point's time is the insertion's.
struct RatioCurve {
  int separation = 0;
  std::vector<Point> points, model;
};

struct JointFitSummary {
  int margin = 0;  // the least distance from the current to either end
  int states = 0;  // at each end
  double chi2 = 0, expected_chi2 = 0, p_value = 0;
};

/// The real or imaginary part of <sink| current |source>, for states of norm 1.
struct MatrixElement {
  std::string correlator, sink, source, current;
  bool is_imaginary = false;
  bool has_upper_bound = false;  // one of its levels is one, and so may be no single state
  Observable observable;         // from the joint fit
  Chain chain;
  Estimate value;
  Estimate relativistic;  // times 2 sqrt(E E')
  Estimate sink_energy, source_energy;
  JointFitSummary fit;
  std::optional<Estimate> ratio;    // half way along the longest separation
  std::optional<Estimate> summed;   // the slope of the summed ratio
  std::optional<Estimate> divided;  // see divide()
  std::vector<RatioCurve> ratios;
  std::vector<Point> slopes;  // of the summed ratio, from each separation to the next
  std::vector<int> unused_separations;
  std::vector<Flag> flagged;
};

/// "Im <N| A3(0,0,0) |N>".
[[nodiscard]] std::string name_of(MatrixElement const& element);

struct MatrixElements {
  std::string name;
  std::vector<Config> configs;
  std::vector<MatrixElement> all;
  std::vector<std::string> notes;
  bool is_summed = false;
};

/// Of each two states and each current that conserve momentum. Throws InputError if there are none,
/// or if the data are unusable.
[[nodiscard]] MatrixElements matrix_elements(ThreePointData const& data,
                                             std::span<State const> sinks,
                                             std::span<State const> sources,
                                             Options const& options);

/// Sets `divided` to the value over that of a real `divisor`, with their correlation.
void divide(MatrixElement& element, MatrixElement const& divisor);
}  // namespace quarkloom::analysis
