// benchmarks/bench.hpp: runs one workload from its files, in several ways.
#pragma once
#include <filesystem>
#include <vector>

#include "commands/plan/plan.hpp"
#include "commands/run/run.hpp"
#include "kernel_tables.hpp"
#include "scratch_folder.hpp"
#include "workloads.hpp"

namespace quarkloom::benchmarks {
struct Variant {
  study::Options options;
  int separations = 0;  // the workload's, if 0
};

/// |found - expected| / |expected|.
[[nodiscard]] double relative_difference(std::vector<Complex> const& found,
                                         std::vector<Complex> const& expected);

class Bench {
 public:
  /// Writes the inputs into a new temporary folder, which the destructor removes.
  Bench(Workload workload, int repeats);

  [[nodiscard]] Workload const& workload() const { return workload_; }

  /// The fastest run of each variant. They take turns, so that a slow spell of the machine meets
  /// them alike. Throws if their correlators differ by more than rounding.
  [[nodiscard]] std::vector<campaign::Report> run(std::vector<Variant> const& variants);

  /// One run on another device.
  [[nodiscard]] campaign::Report run_on(kernels::Device& device) const;

  /// The values of the last run.
  [[nodiscard]] std::vector<Complex> result() const;

  /// For this build's device, unless another is given.
  [[nodiscard]] campaign::Report plan(study::Options const& options,
                                      kernels::Device* device = nullptr) const;

  /// The device's rate on one large complex product for each worker, in FLOP/s.
  [[nodiscard]] double zgemm_rate() const { return benchmarks::zgemm_rate(repeats_); }

 private:
  [[nodiscard]] std::filesystem::path write_deck(int separations) const;
  void check_result();

  std::unique_ptr<comm::Job> job_ = comm::make_single_job();
  Workload workload_;
  int repeats_;
  ScratchFolder folder_;
  std::vector<Complex> first_result_;
};
}  // namespace quarkloom::benchmarks
