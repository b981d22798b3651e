// benchmarks/whole_studies.hpp: every irrep and row in several frames, as `operators` makes them.
#pragma once
#include <string>
#include <vector>

#include "workloads.hpp"

namespace quarkloom::benchmarks {
struct Study {
  std::string name;
  std::vector<std::string> products;
  std::vector<int> twice_isospins;
  int vectors = 0, real_vectors = 0;  // for a few cores, and as in a publication
  std::size_t frames = 5;
  int max_p2 = 4;
};

[[nodiscard]] std::vector<Study> all_studies();

/// With 8 time pairs.
[[nodiscard]] Workload workload_of(Study const& study, int vectors);

/// At its real size, times `scale`, and with enough time pairs to fill a GPU's lanes.
[[nodiscard]] Workload real_workload_of(Study const& study, double scale);
}  // namespace quarkloom::benchmarks
