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

class Bench {
 public:
  /// Writes the inputs into a new temporary folder, which the destructor removes.
  Bench(Workload workload, int repeats);

  [[nodiscard]] Workload const& workload() const { return workload_; }

  /// The fastest run of each variant. They take turns, so that a slow spell of the machine meets
  /// them alike. Throws if their correlators differ by more than rounding.
  [[nodiscard]] std::vector<campaign::Report> run(std::vector<Variant> const& variants);

  /// One run on another device, whose results are not looked at.
  [[nodiscard]] campaign::Report rehearse(kernels::Device& device) const;

  [[nodiscard]] campaign::Report plan(study::Options const& options) const;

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
