// analysis/fit/whitened.hpp: a window's values as independent ones, and how a fit responds to them.
#pragma once
#include <Eigen/Core>

#include "analysis/fit/window.hpp"

namespace quarkloom::analysis {
struct Whitened {
  Shape shape;
  std::vector<int> times;
  Eigen::MatrixXd transform;  // takes the values to independent ones of variance 1
  Eigen::VectorXd values;
  Eigen::VectorXd cut_share;   // of each one's variance
  Eigen::MatrixXd deviations;  // a column for each bin, whose outer products sum to at most 1

  /// As Shape::term(), but whitened.
  [[nodiscard]] Eigen::VectorXd term(TermKind kind, double energy, bool is_slope = false) const;

  /// Everything of a fit's parameters but their values. The `jacobian` has a row for each value and
  /// then for each prior. The `terms` of the fit give the effect of its fixed energies' errors.
  [[nodiscard]] std::vector<Parameter> linearize(Eigen::MatrixXd jacobian,
                                                 std::span<FitTerm const> terms) const;
};
}  // namespace quarkloom::analysis
