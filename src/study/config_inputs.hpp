// study/config_inputs.hpp: one configuration's open files, of whichever kind a study has.
#pragma once
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "exec/executor.hpp"
#include "files/file_watch.hpp"
#include "physics/boundary.hpp"
#include "physics/dilution.hpp"
#include "point/site_summer.hpp"
#include "provenance/fingerprint.hpp"
#include "provenance/identity.hpp"
#include "study/quantities.hpp"
#include "study/three_point/insertions.hpp"

namespace quarkloom::study {
/// All that was decided about a study before its work.
struct Compiled {
  exec::Program program;
  point::Slicing slicing;                   // of a point-to-all study
  Sums sums;                                // from the program's outputs to the study's quantities
  std::optional<InsertionPlan> insertions;  // in their place, for three-point functions

  /// What the executor is given for these time pairs.
  [[nodiscard]] std::vector<schedule::TimePair> steps(std::span<schedule::TimePair const> pairs,
                                                      int nt) const;
};

/// What lasts from one configuration to the next.
struct Machine {
  Machine(Compiled const& plan, kernels::Device& on, std::optional<exec::Concurrency> fixed)
      : compiled(plan), device(on), executor(plan.program, on, fixed) {}

  Compiled const& compiled;
  kernels::Device& device;
  exec::Executor executor;
  std::optional<point::SiteSummer> summer;  // made by the first configuration that needs it
};

/// What the files say of their lattice.
struct Lattice {
  physics::Geometry geometry;
  point::Triple box{};                                                  // only propagators have one
  std::array<physics::SolutionShape, physics::most_pools> solutions{};  // of each pool in use

  bool operator==(Lattice const&) const = default;
};

class ConfigInputs : public exec::Loader {
 public:
  [[nodiscard]] virtual Lattice lattice() const = 0;

  /// The sites along x, y and z, or zeros if the inputs do not record them.
  [[nodiscard]] virtual point::Triple box() const { return lattice().box; }

  /// The time slice that the study's times count from.
  [[nodiscard]] virtual int time_origin() const { return 0; }

  /// Adds the configuration and its lattice to a deck's identity.
  [[nodiscard]] virtual provenance::Identity identify(provenance::Identity deck) const = 0;

  /// The hashes of every value that compute() has used so far, without origins and stamps.
  [[nodiscard]] virtual provenance::Fingerprints fingerprints() const = 0;

  /// As Executor::run(), but the receiver gets the study's quantities.
  exec::Outcome compute(Machine& machine, std::span<schedule::TimePair const> pairs,
                        exec::Receiver const& receiver, exec::Heartbeat const& heartbeat);

  /// Throws InputError if a file has been written to since it was opened.
  void require_unchanged() const {
    for (auto const& each : watches_) each.require_unchanged();
  }

 protected:
  explicit ConfigInputs(std::vector<std::filesystem::path> const& paths)
      : watches_(paths.begin(), paths.end()) {}

  /// These two may be used during execute(). Only three-point functions have insertions.
  [[nodiscard]] InsertionRun const* insertions() const { return insertions_.get(); }
  [[nodiscard]] schedule::TimePair pair_of(schedule::TimePair step) const {
    return insertions_ ? insertions_->pair_of(step) : step;
  }

 private:
  /// As Executor::run().
  virtual exec::Outcome execute(Machine& machine, std::span<schedule::TimePair const> steps,
                                exec::Receiver const& receiver,
                                exec::Heartbeat const& heartbeat) = 0;

  std::vector<files::FileWatch> watches_;
  std::unique_ptr<InsertionRun> insertions_;
};
}  // namespace quarkloom::study
