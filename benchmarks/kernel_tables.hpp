// benchmarks/kernel_tables.hpp: comparisons that bring their own inputs, a table each.
#pragma once
#include <algorithm>
#include <string>
#include <vector>

namespace quarkloom::benchmarks {
using Row = std::vector<std::string>;

struct Effort {
  int repeats = 3;                     // runs of which the fastest counts
  double scale = 1;                    // of the problems' sizes
  std::vector<std::string> workloads;  // the names of those that are wanted, or none for all

  [[nodiscard]] bool wants(std::string const& name) const {
    return workloads.empty() || std::ranges::count(workloads, name) > 0;
  }
};

struct KernelTable {
  std::string name;
  /// The first row names the columns. A last row with one entry is a line below the table.
  std::vector<Row> (*measure)(Effort const&);
};

/// The rate in FLOP/s of the BLAS's ZGEMM: one large product on this build's GPU, or else on each
/// core.
[[nodiscard]] double zgemm_rate(int repeats);

[[nodiscard]] std::vector<Row> measure_elementals(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_gpu(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_kmeans(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_point_to_all(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_rehearsal(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_stochastic(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_studies(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_study_traffic(Effort const& effort);
[[nodiscard]] std::vector<Row> measure_tridiagonal(Effort const& effort);

inline std::vector<KernelTable> all_kernel_tables() {
  return {{"studies", measure_studies},
          {"study-traffic", measure_study_traffic},
          {"stochastic", measure_stochastic},
          {"elementals", measure_elementals},
          {"point-to-all", measure_point_to_all},
          {"tridiagonal", measure_tridiagonal},
          {"k-means", measure_kmeans},
          {"gpu", measure_gpu},
          {"rehearsal", measure_rehearsal}};
}
}  // namespace quarkloom::benchmarks
