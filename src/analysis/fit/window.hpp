// analysis/fit/window.hpp: correlated fits of exponentials to one stretch of a correlator.
#pragma once
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "analysis/resampling.hpp"
#include "analysis/shape.hpp"

namespace quarkloom::analysis {
/// Terms that a model has beside its states.
struct Extras {
  int oscillating = 0;
  bool backward = false;
  int thermal = 0;  // the first so many of the shape's

  [[nodiscard]] int parameters() const { return 2 * oscillating + (backward ? 2 : 0) + thermal; }
  auto operator<=>(Extras const&) const = default;
};

struct Parameter {
  double value = 0;
  double error = 0;            // as the window's covariance gives it
  double unseen_variance = 0;  // the part of its square from priors, fixed energies and the SVD cut
  double skew_shift = 0;       // what to add to the value, since skewed samples bias it
  std::vector<double> response;  // its derivative by the value at each time of the window
};

struct FitTerm {
  TermKind kind = TermKind::state;
  Parameter energy;
  Parameter
      amplitude;  // of the forward part at the window's first time, or for a backward term its last
};

struct WindowFit {
  double chi2 = 0;
  std::vector<FitTerm> states;  // by ascending energy
  std::vector<FitTerm> others;  // in the order of Extras
};

struct Whitened;

class Window {
 public:
  /// `deviations` are those of each bin from `values`, scaled so that their products sum to the
  /// covariance. Eigenvalues of its correlation matrix are raised to at least `svd_cut` times the
  /// largest.
  Window(Shape const& shape, std::vector<int> times, std::span<double const> values,
         Rows const& deviations, double svd_cut);
  Window(Window const&) = delete;
  Window& operator=(Window const&) = delete;
  ~Window();

  /// Each start lists the energies of the states, and then those of any oscillating and backward
  /// terms. The search begins at the best of them. Errors are not finite if the data do not fix the
  /// parameters.
  [[nodiscard]] std::optional<WindowFit> fit(Rows const& starts, Extras extras) const;

  [[nodiscard]] Whitened const& whitened() const { return *data_; }

 private:
  std::unique_ptr<Whitened> data_;
};

/// The chance of a larger chi^2.
[[nodiscard]] double chi2_tail(double chi2, int dof);
}  // namespace quarkloom::analysis
