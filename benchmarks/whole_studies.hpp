// benchmarks/whole_studies.hpp: every irrep and row in several frames, as `operators` makes them.
#pragma once
#include <string>
#include <vector>

#include "deck/deck.hpp"
#include "kernel_tables.hpp"
#include "workloads.hpp"

namespace quarkloom::benchmarks {
struct Study {
  std::string name;
  std::vector<std::string> products;
  std::vector<int> twice_isospins;
  int vectors = 0,
      real_vectors = 0;  // for a few cores, and as in a publication or 0 for no rehearsal
  std::size_t frames = 5;
  int max_p2 = 4;
  deck::SingleHadrons singles;
  std::optional<int> g_parity;
};

[[nodiscard]] std::vector<Study> all_studies();

/// With 8 time pairs.
[[nodiscard]] Workload workload_of(Study const& study, int vectors);

/// The small workloads, and then the studies at their real sizes, with enough time pairs to fill a
/// GPU's lanes.
[[nodiscard]] std::vector<Workload> rehearsed_workloads(Effort const& effort);
}  // namespace quarkloom::benchmarks
