// sample/solver.hpp: solves (1 - kappa H) x = b for sixteen sources at once.
#pragma once
#include "sample/wilson.hpp"

namespace quarkloom::sample {
struct WilsonOperator {
  WilsonOperator(gauge::GaugeField const& field, double hopping_parameter)
      : kappa(hopping_parameter), exact(field), rounded(field) {}

  double kappa;
  Hopping<double> exact;
  Hopping<float> rounded;
};

/// BiCGStab on the even sites in single precision, corrected in double precision. Holds the fields
/// that it works in, so each thread needs its own.
class Solver {
 public:
  explicit Solver(gauge::Lattice const& lattice);

  /// Returns x once the true residual of every lane is at most `tolerance`, for sources whose norm
  /// is 1 or 0. Throws std::runtime_error if that is not reached.
  QuarkField<double> const& solve(WilsonOperator const& wilson, QuarkField<double> const& b,
                                  double tolerance);

  static constexpr std::size_t bytes_per_site =
      components * (2 * sizeof(Pack<double, quark_lanes>) + 4 * sizeof(Pack<float, quark_lanes>));

 private:
  /// Turns the source in correction_ into the solution, to that residual.
  void solve_roughly(WilsonOperator const& wilson, double tolerance);

  QuarkField<double> x_, residual_;
  QuarkField<float> correction_;
  HalfField<float> r_, p_, v_, t_, odd_;
  std::vector<std::complex<float>> shadow_;
};
}  // namespace quarkloom::sample
