// analysis/three_point/element.hpp: one real three-point function, with the two-point functions of
// its ends, as results that keep their correlations.
#pragma once
#include <map>

#include "analysis/series.hpp"
#include "analysis/three_point/matrix_elements.hpp"

namespace quarkloom::analysis {
/// The mean of a column of [configuration][time].
[[nodiscard]] Observable mean_of(Rows const& rows, std::size_t index);

/// a b^power.
[[nodiscard]] Observable times_power(Observable const& a, Observable const& b, double power);

struct TwoPoint {
  explicit TwoPoint(State const& of);

  State const* state;
  Shape shape;
  std::map<int, Observable> values;  // by separation, as far as they are well above zero

  /// What the lowest level's way round the lattice adds to it, as a factor.
  [[nodiscard]] double round_trip(int time) const;
};

struct Element {
  TwoPoint const* sink = nullptr;
  TwoPoint const* source = nullptr;
  Chain chain;
  bool is_summed = false;
  std::vector<InsertionTime> times;
  /// Over the root of the two-point functions at the same separation, whose noise it shares.
  std::vector<Observable> values;

  /// The period, if this is a sum that also takes in a meson's way round the lattice; or else 0.
  [[nodiscard]] int period_of_sum() const {
    return is_summed && sink->shape.mirror != 0 ? sink->shape.period : 0;
  }

  [[nodiscard]] bool has_one_state() const {
    return sink->state->level.series == source->state->level.series;
  }
};
}  // namespace quarkloom::analysis
