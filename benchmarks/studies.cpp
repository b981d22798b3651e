// Whole studies: every irrep and row in several frames, as `operators` makes them.
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>

#include "bench.hpp"
#include "commands/operators/operators.hpp"
#include "physics/irreps.hpp"

namespace quarkloom::benchmarks {
namespace {
using physics::Momentum;

struct Study {
  std::string name;
  std::vector<std::string> products;
  std::vector<int> twice_isospins;
  int vectors = 0;
  std::size_t frames = 5;
  int max_p2 = 4;
};

std::vector<Study> all_studies() {
  return {{"rho", {"rho", "pi,pi"}, {2}, 128},
          {"d-dstar", {"D,Dstar", "Dstar,Dstar"}, {0}, 64},
          {"nucleon-pion", {"Delta", "N,pi"}, {3}, 32},
          {"two-nucleons", {"N,N"}, {0, 2}, 48},
          {"three-pions", {"pi,pi,pi"}, {6}, 48, 4},
          {"triton", {"N,N,N"}, {1}, 8, 1, 1}};
}

void add_channel(operators::Request const& request, Workload& workload) {
  std::stringstream text;
  std::ostringstream remarks;
  commands::print(request, text, remarks);
  YAML::Node const definitions = YAML::Load(text);
  if (!definitions.IsMap()) return;
  for (auto const& hadron : definitions["hadrons"]) {
    auto const line = hadron.first.Scalar() + ": " + hadron.second.Scalar();
    if (std::ranges::count(workload.hadrons, line) == 0) workload.hadrons.push_back(line);
  }
  for (auto const& op : definitions["operators"]) workload.operators.push_back(op.second.Scalar());
  if (definitions["operators"].size() > 0)
    workload.channel_ends.push_back(workload.operators.size());
}

Workload workload_of(Study const& study, double scale) {
  constexpr std::array<Momentum, 5> frames{{{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {0, 0, 2}}};
  Workload workload{study.name, static_cast<int>(study.vectors * scale), 8, {0, 2}, 4};
  workload.has_charm = study.products.front().starts_with("D,");
  for (int const isospin : study.twice_isospins) {
    for (auto const& frame : std::span(frames).first(study.frames)) {
      for (auto const& irrep : physics::irreps_of(frame)) {
        for (int row = 1; row <= irrep.rows(); ++row)
          add_channel({study.products, {}, isospin, {}, frame, irrep.name, row, study.max_p2},
                      workload);
      }
    }
  }
  return workload;
}

double mebibytes(std::size_t bytes) { return bytes / 1048576.0; }
}  // namespace

std::vector<Row> measure_studies(Effort effort) {
  std::vector<Row> rows{{"study", "vectors", "operators", "diagrams", "GFLOP", "s", "start s",
                         "ZGEMM GF/s", "of ZGEMM rate", "start aside", "peak MiB"}};
  for (auto const& study : all_studies()) {
    Bench bench(workload_of(study, effort.scale), effort.repeats);
    double rate = bench.zgemm_rate();
    // A run that is stopped at once takes the time to check, plan and allocate.
    auto const runs = bench.run({{}, {{.walltime = Seconds(0)}, bench.workload().separations}});
    rate = std::max(rate, bench.zgemm_rate());
    double const flops = campaign::flops_per_multiply_add * runs[0].statistics.multiply_adds;
    double const seconds = runs[0].seconds.value_or(0);
    double const start = runs[1].seconds.value_or(0);
    rows.push_back({study.name, std::to_string(bench.workload().vectors),
                    std::to_string(bench.workload().operators.size()),
                    std::to_string(runs[0].diagrams), fmt::format("{:.0f}", flops / 1e9),
                    fmt::format("{:.1f}", seconds), fmt::format("{:.1f}", start),
                    fmt::format("{:.0f}", rate / 1e9),
                    fmt::format("{:.2f}", flops / seconds / rate),
                    fmt::format("{:.2f}", flops / (seconds - start) / rate),
                    fmt::format("{:.0f}", mebibytes(runs[0].statistics.traffic.peak_bytes))});
  }
  return rows;
}

std::vector<Row> measure_study_traffic(Effort effort) {
  using memory::Policy;
  std::vector<Row> rows{{"study", "budget MiB", "mirrored", "lru", "protected-lru", "lookahead"}};
  for (auto const& study : all_studies()) {
    Bench const bench(workload_of(study, effort.scale), 1);
    std::size_t const budget = bench.plan({}).statistics.traffic.peak_bytes / 3;
    Row& row = rows.emplace_back(Row{study.name, fmt::format("{:.0f}", mebibytes(budget))});
    for (auto const policy :
         {Policy::mirrored, Policy::lru, Policy::protected_lru, Policy::lookahead}) {
      auto const traffic = bench.plan({.memory = budget, .policy = policy}).statistics.traffic;
      row.push_back(
          fmt::format("{:.0f}", mebibytes(traffic.bytes_to_device + traffic.bytes_to_host)));
    }
  }
  return rows;
}
}  // namespace quarkloom::benchmarks
