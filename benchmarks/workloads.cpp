#include "workloads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "physics/current.hpp"

namespace quarkloom::benchmarks {
namespace {
using physics::Momentum;

/// The sum of `term` over the momenta of one shell that `keep` accepts. In it, {0} stands for p
/// and {1} for -p.
std::string shell_sum(int p_squared, std::string const& term, bool (*keep)(Momentum)) {
  std::vector<std::string> terms;
  for (int k = 0; k < 27; ++k) {
    Momentum const p{k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1};
    if (p[0] * p[0] + p[1] * p[1] + p[2] * p[2] != p_squared || !keep(p)) continue;
    terms.push_back(fmt::format(fmt::runtime(term), fmt::format("({},{},{})", p[0], p[1], p[2]),
                                fmt::format("({},{},{})", -p[0], -p[1], -p[2])));
  }
  return fmt::format("{}", fmt::join(terms, " + "));
}

bool any(Momentum /*p*/) { return true; }
bool upward(Momentum p) { return p[2] > 0; }
bool one_of_each_pair(Momentum p) { return p >= Momentum{}; }

constexpr auto pion = "pip: meson(dbar, g5, u)";
constexpr auto proton = "p: baryon(u, C*g5*Pp, d, u, spin=0)";

Workload mesons() {
  Workload workload{"mesons", 128, 32, {0, 16}, 24};
  for (auto const* spin : {"g5", "g4*g5", "g1", "g2", "g3", "g1*g2"}) {
    for (auto const* elemental : {"local", "e1", "e2", "e3", "e4", "e5"}) {
      auto const k = workload.hadrons.size();
      workload.hadrons.push_back(
          fmt::format("m{}: meson(dbar, {}, u, elemental={})", k, spin, elemental));
      workload.operators.push_back(fmt::format("m{}(0,0,1)", k));
    }
  }
  return workload;
}

Workload rho() {
  Workload workload{"rho",
                    96,
                    16,
                    {0, 4, 8, 12},
                    12,
                    {pion, "pi0: (meson(dbar, g5, d) - meson(ubar, g5, u)) / sqrt(2)",
                     "r0: meson(dbar, g3, u)", "r1: meson(dbar, g4*g3, u)",
                     "r2: meson(dbar, 1, u, elemental=e1)", "r3: meson(dbar, g5, u, elemental=e2)"},
                    {"r0(0,0,0)", "r1(0,0,0)", "r2(0,0,0)", "r3(0,0,0)"}};
  for (int const shell : {1, 2, 3}) {
    workload.operators.push_back(shell_sum(shell, "pip{0} * pi0{1} - pi0{0} * pip{1}", upward));
  }
  return workload;
}

Workload three_pions() {
  Workload workload{"three-pions", 64, 16, {0, 8}, 12, {pion}};
  for (int const shell : {0, 1, 2}) {
    workload.operators.push_back(
        shell_sum(shell, "pip{0} * pip{1} * pip(0,0,0)", one_of_each_pair));
  }
  return workload;
}

Workload nucleon() {
  return {"nucleon",
          48,
          16,
          {0, 8},
          12,
          {proton, "p1: baryon(u, C*g5, d, u, spin=0)", "p2: baryon(u, C, d, u, spin=2)",
           "p3: baryon(u, C*g5*Pp, d, u, spin=0, elemental=e1)"},
          {"p(0,0,0)", "p1(0,0,0)", "p2(0,0,0)", "p3(0,0,0)"}};
}

Workload nucleon_pion() {
  return {"nucleon-pion",
          48,
          16,
          {0, 8},
          12,
          {pion, proton, "delta: baryon(u, C*g3*Pp, u, u, spin=0)"},
          {"delta(0,0,0)", shell_sum(0, "p{0} * pip{1}", any), shell_sum(1, "p{0} * pip{1}", any)}};
}

Workload two_nucleons() {
  return {"two-nucleons",
          48,
          16,
          {0, 8},
          12,
          {proton, "n: baryon(u, C*g5*Pp, d, d, spin=0)"},
          {shell_sum(0, "p{0} * n{1}", any), shell_sum(1, "p{0} * n{1}", any)}};
}
}  // namespace

std::string Workload::deck() const {
  std::vector<std::string> names;
  std::string definitions;
  for (auto const& op : operators) {
    names.push_back(fmt::format("O{}", names.size()));
    definitions += fmt::format("  {}: {}\n", names.back(), op);
  }
  std::string currents;
  std::vector<std::string> calls;
  for (int n = 0; has_currents && n < physics::gammas; ++n) {
    std::string spin = "1";
    for (int mu = 1; mu <= 4; ++mu) spin += (n >> (mu - 1)) % 2 == 1 ? fmt::format("*g{}", mu) : "";
    currents += fmt::format("  J{0}: current(ubar, {1}, u) - current(dbar, {1}, d)\n", n, spin);
    calls.push_back(fmt::format("'J{}(0,0,0)'", n));
  }
  if (has_currents)
    currents =
        "inserted: [{quarks: [light, light], perambulators: inserted.h5}]\ncurrents:\n" + currents;
  std::string correlators;
  for (std::size_t first = 0;
       auto const end : channel_ends.empty() ? std::vector{names.size()} : channel_ends) {
    correlators +=
        fmt::format("  from{}: {{operators: [{}]{}}}\n", first,
                    fmt::join(std::span(names).subspan(first, end - first), ", "),
                    has_currents ? fmt::format(", currents: [{}]", fmt::join(calls, ", ")) : "");
    first = end;
  }
  return fmt::format(
      "configs: [1]\nquarks:\n  light: {{flavors: [u, d], {}}}\n{}"
      "elementals: elementals.h5\nhadrons:\n  {}\noperators:\n{}correlators:\n{}"
      "time: {{sources: [{}], separations: {{first: 1, last: {}}}{}}}\n{}output: correlators.h5\n",
      vector_projectors == 0 ? "perambulators: light.h5"
                             : "solutions: light.h5, noises: [0, 1, 2, 3, 4], lines: {sink: "
                               "{solutions: relative.h5, noises: [0, 1]}}",
      has_charm ? "  charm: {flavors: [c], perambulators: charm.h5}\n" : "",
      fmt::join(hadrons, "\n  "), definitions, correlators, fmt::join(sources, ", "), separations,
      has_currents ? ", insertions: between" : "", currents);
}

Workload nucleon_charges() {
  Workload workload = nucleon();
  workload.name = "nucleon-charges";
  workload.sources = {0};
  workload.separations = 8;
  workload.has_currents = true;
  return workload;
}

std::vector<Workload> all_workloads() {
  return {mesons(), rho(), three_pions(), nucleon(), nucleon_pion(), two_nucleons()};
}
}  // namespace quarkloom::benchmarks
