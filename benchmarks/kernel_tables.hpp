// benchmarks/kernel_tables.hpp: comparisons that bring their own inputs, a table each.
#pragma once
#include <string>
#include <vector>

namespace quarkloom::benchmarks {
using Row = std::vector<std::string>;

struct Effort {
  int repeats = 3;   // runs of which the fastest counts
  double scale = 1;  // of the problems' sizes
};

struct KernelTable {
  std::string name;
  std::vector<Row> (*measure)(Effort);  // the first row names the columns
};

/// The rate in FLOP/s of one large complex product for each worker, on this build's device or else
/// on the CPU.
[[nodiscard]] double zgemm_rate(int repeats, bool on_host = false);

[[nodiscard]] std::vector<Row> measure_elementals(Effort effort);
[[nodiscard]] std::vector<Row> measure_kmeans(Effort effort);
[[nodiscard]] std::vector<Row> measure_point_to_all(Effort effort);
[[nodiscard]] std::vector<Row> measure_studies(Effort effort);
[[nodiscard]] std::vector<Row> measure_study_traffic(Effort effort);
[[nodiscard]] std::vector<Row> measure_tridiagonal(Effort effort);

inline std::vector<KernelTable> all_kernel_tables() {
  return {{"studies", measure_studies},         {"study-traffic", measure_study_traffic},
          {"elementals", measure_elementals},   {"point-to-all", measure_point_to_all},
          {"tridiagonal", measure_tridiagonal}, {"k-means", measure_kmeans}};
}
}  // namespace quarkloom::benchmarks
