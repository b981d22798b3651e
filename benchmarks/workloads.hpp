// benchmarks/workloads.hpp: typical decks, from single mesons to two baryons.
#pragma once
#include <string>
#include <vector>

namespace quarkloom::benchmarks {
struct Workload {
  std::string name;
  int vectors = 0, nt = 0;
  std::vector<int> sources;
  int separations = 0;               // from 1 on
  std::vector<std::string> hadrons;  // as "name: definition"
  std::vector<std::string> operators;
  std::vector<std::size_t> channel_ends;  // among those; without any, all are in one matrix
  bool has_charm = false;
  bool has_currents = false;  // all 16 isovector ones at rest, between source and sink
  int vector_projectors = 0;  // of 5 noises, and 2 for lines within the sink; 0 if lines are exact

  [[nodiscard]] std::string deck() const;
};

[[nodiscard]] std::vector<Workload> all_workloads();

/// The nucleon's matrix with currents.
[[nodiscard]] Workload nucleon_charges();
}  // namespace quarkloom::benchmarks
