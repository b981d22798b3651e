// analysis/results.hpp: from a correlator to energies. All numbers here are finite, all energies
// are in lattice units, and all errors are one standard deviation. What cannot be determined is
// left out.
#pragma once
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/data.hpp"
#include "analysis/observable.hpp"
#include "analysis/options.hpp"
#include "core/config.hpp"
#include "core/error.hpp"

namespace quarkloom::analysis {
class Series;

struct Point {
  int time = 0;
  double value = 0;
  double error = 0;
};

/// A real function of the separation, in ascending order.
struct Curve {
  std::string name;  // "pi", "pi, rho" (sink, source) or "level 0"
  std::vector<Point> correlator;
  /// From separations t and t+1, placed at t: by cosh or sinh for a periodic meson, else by the
  /// log.
  std::vector<Point> effective_mass;
};

/// One of the fits that were averaged.
struct ModelFit {
  int t_min = 0;
  int t_max = 0;
  int exponentials = 0;
  int oscillating = 0;          // further ones, with the sign (-1)^t
  bool is_constrained = false;  // by priors on the higher states
  double chi2 = 0;
  int dof = 0;
  double p_value = 0;  // allows for the covariance being estimated from the same samples
  double weight = 0;   // the weights of a level sum to 1
  Estimate energy;
};

/// <0|O|n>, such that C(a,b; t) is the sum over n of Z(a,n) Z(b,n)* exp(-E(n) t).
struct Overlap {
  std::string name;  // of the operator
  Estimate magnitude;
  Estimate phase;  // in radians, relative to that of the level's leading operator
};

/// The lowest state above a level, as far as fits resolve it.
struct Excitation {
  double gap = 0;
  double amplitude = 0;  // over the level's
};

/// The sum of single hadrons' energies.
struct FreeLevel {
  std::string name;                  // of an operator that has these hadrons
  std::vector<std::string> singles;  // the correlator of each
  Observable observable;
  Estimate energy;
  std::optional<Estimate> centre_of_mass;
};

struct Interaction {
  FreeLevel free;
  Estimate shift;              // the energy minus that level
  Estimate direct;             // the energy from the fit of the correlator itself
  std::optional<Curve> ratio;  // to the single hadrons, if the level comes from that
  /// The energy from a ratio that the direct fit contradicts.
  std::optional<Estimate> contradicted;
};

struct Level {
  Estimate energy;  // the error includes the spread of the models
  double statistical_error = 0;
  double model_error = 0;
  double amplitude = 0;           // A in A exp(-E t), in the curve that was fitted
  double criterion = 0;           // the best of its models; the lower, the likelier
  int curve = 0;                  // what was fitted: a position in Results::fitted
  int times_with_signal = 0;      // how many separations that has before it sinks into the noise
  bool is_upper_bound = false;    // higher states may raise it beyond its error; a note says why
  std::vector<ModelFit> models;   // by descending weight, so the first is the best; never empty
  std::vector<Overlap> overlaps;  // empty unless sinks and sources are the same operators
  /// The position among the sinks of the operator whose correlator at the GEVP's reference time
  /// owes the largest part to this level. No normalisation changes that.
  std::size_t leading = 0;

  Observable observable;             // of the energy
  std::vector<double> log_response;  // its derivative by the logarithm of the curve at each time
  std::optional<Excitation> excitation;
  std::vector<ModelFit> by_start;  // the sound fits that end with the signal; without weights
  std::vector<Point> model_mass;   // the effective mass of the best model, without errors
  std::optional<Interaction> interaction;  // if the leading operator's single hadrons are known
  std::optional<Estimate> centre_of_mass;
  std::shared_ptr<Series const> series;  // the correlator that it was found in
  /// The weights of the operators in that, for a level of the GEVP. The leading one's overlap is
  /// positive.
  std::vector<Complex> vector;
};

/// The ground state of a correlator of one hadron.
struct Single {
  std::string correlator;
  Hadron hadron;
  bool goes_backward = false;  // as a meson does round a periodic lattice
  Level level;
  Chain chain;
  std::shared_ptr<Series const> series;
};

/// The masses of an operator's hadrons.
struct Threshold {
  std::string name;  // "N pi"
  Estimate energy;
};

struct Gevp {
  int reference_time = 0;
  int diagonalization_time = 0;
  int plateau_time = 0;          // the separation before that
  int kept = 0;                  // directions in the space of operators that survived pruning
  std::vector<Curve> principal;  // eigenvalues at each time, 1 at the reference time
  /// Effective masses of the principal correlators just before the diagonalization time, with no
  /// fit. They are numbered as the fitted levels are.
  std::vector<Estimate> energies;
};

struct LanczosLevel {
  Estimate energy;
  std::optional<double> residual_bound;  // an eigenvalue exp(-E) lies this close to the estimate's
  double share = 0;                      // of the samples in which the level was found
};

struct LanczosStep {
  int order = 0;
  std::vector<LanczosLevel> levels;
};

/// One number for each configuration, in the order of Data::configs.
struct History {
  std::string name;  // what is shown, such as "pi at separation 4"
  std::vector<double> values;
  std::vector<double> smoothed;
};

struct Flag {
  Config config;
  double deviation = 0;  // in robust standard deviations
  std::string curve;     // where it deviates most
  int time = 0;
};

struct Statistics {
  int configs = 0;
  Estimate autocorrelation_time;  // integrated, in configurations; 0.5 for independent ones
  int bin_size = 1;
  int bins = 0;
  Resampling resampling = Resampling::bootstrap;
  int resamples = 0;
  bool vacuum_subtracted = false;
};

struct Results {
  std::vector<Level> fit;             // the headline, in the GEVP's order; empty only in a NoEnergy
  std::vector<LanczosLevel> lanczos;  // ascending
  std::vector<LanczosStep> lanczos_steps;
  std::optional<Gevp> gevp;
  std::vector<Curve> correlators;  // the diagonal elements, or all if sinks and sources differ
  std::vector<Curve> fitted;  // what the fits saw: one of the above, or the matrix's projections
  History history;
  std::vector<Flag> flagged;  // in the order of Data::configs; they are not dropped
  Statistics statistics;
  Chain chain;
  std::optional<physics::Momentum> momentum;
  std::optional<Single> single;        // if the correlator is one hadron's
  std::vector<FreeLevel> free_levels;  // of all its operators, ascending
  std::vector<Threshold> thresholds;
  std::vector<std::string> notes;  // whole sentences for the user
};

/// The data determine no energy, but can still be shown.
class NoEnergy : public InputError {
 public:
  NoEnergy(Problem const& problem, Results results)
      : InputError(problem), results_(std::make_shared<Results const>(std::move(results))) {}

  /// The flags, the history, the statistics and the correlators.
  [[nodiscard]] Results const& results() const { return *results_; }

 private:
  std::shared_ptr<Results const> results_;
};

/// Throws InputError for bad options and data. The `singles` are of the same configurations.
[[nodiscard]] Results analyze(Data const& data, Options const& options = {},
                              std::span<Single const> singles = {});
}  // namespace quarkloom::analysis
