#include "whole_studies.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "commands/operators/operators.hpp"
#include "physics/irreps.hpp"

namespace quarkloom::benchmarks {
namespace {
using physics::Momentum;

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

}  // namespace

std::vector<Study> all_studies() {
  return {{"rho", {"rho", "pi,pi"}, {2}, 128, 256},
          {"d-dstar", {"D,Dstar", "Dstar,Dstar"}, {0}, 64, 128},
          {"nucleon-pion", {"Delta", "N,pi"}, {3}, 32, 64},
          {"two-nucleons", {"N,N"}, {0, 2}, 48, 64},
          {"three-pions", {"pi,pi,pi"}, {6}, 48, 128, 4},
          {"triton", {"N,N,N"}, {1}, 8, 32, 1, 1},
          {"rho-derivatives", {"pi,pi"}, {2}, 128, 0, 5, 4, {{"pi"}, 2}, 1}};
}

Workload workload_of(Study const& study, int vectors) {
  constexpr std::array<Momentum, 5> frames{{{0, 0, 0}, {0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {0, 0, 2}}};
  Workload workload{study.name, vectors, 8, {0, 2}, 4};
  workload.has_charm = study.products.front().starts_with("D,");
  for (int const isospin : study.twice_isospins) {
    for (auto const& frame : std::span(frames).first(study.frames)) {
      for (auto const& irrep : physics::irreps_of(frame)) {
        for (int row = 1; row <= irrep.rows(); ++row)
          add_channel({study.products,
                       {},
                       isospin,
                       {},
                       frame,
                       irrep.name,
                       row,
                       study.max_p2,
                       study.singles,
                       study.g_parity},
                      workload);
      }
    }
  }
  return workload;
}

std::vector<Workload> rehearsed_workloads(Effort const& effort) {
  auto workloads = all_workloads();
  workloads.push_back(nucleon_charges());
  std::erase_if(workloads, [&](Workload const& each) { return !effort.wants(each.name); });
  for (auto const& study : all_studies()) {
    if (!effort.wants(study.name) || study.real_vectors == 0) continue;
    Workload& workload = workloads.emplace_back(workload_of(study, study.real_vectors));
    workload.name += " study";
    workload.nt = 11;
    workload.separations = 8;
  }
  for (auto& workload : workloads)
    workload.vectors = static_cast<int>(workload.vectors * effort.scale);
  return workloads;
}
}  // namespace quarkloom::benchmarks
