// analysis/scattering/samples.hpp: the levels of several correlators in common resamples.
#pragma once
#include <span>

#include "analysis/resampling.hpp"
#include "analysis/scattering/kinematics.hpp"

namespace quarkloom::analysis {
/// Each is [row of Resampler::means()][level], with NaN for what a level does not have.
struct Samples {
  Rows energies, shifts, centre_of_mass;
};

/// Resamples scatter by the whole error. A systematic error enters as a Gaussian, which is the same
/// wherever its source is.
class Sampler {
 public:
  /// The bins are as long as any correlator needs. All arguments must outlive it.
  Sampler(std::size_t configs, int bin_size, Options const& options,
          std::span<Single const> singles, Kinematics const& kinematics)
      : resampler_(configs, bin_size, options),
        seed_(options.seed),
        singles_(singles),
        kinematics_(&kinematics) {}

  /// In each row, an energy is its shift plus its single hadrons' energies.
  [[nodiscard]] Samples of(Results const& results) const;
  [[nodiscard]] std::vector<double> sample(Observable const& observable, Chain const& chain) const;

 private:
  void add_scatter(std::vector<double> const& moves, double error,
                   std::vector<double>& values) const;

  Resampler resampler_;
  std::uint64_t seed_;
  std::span<Single const> singles_;
  Kinematics const* kinematics_;
};
}  // namespace quarkloom::analysis
