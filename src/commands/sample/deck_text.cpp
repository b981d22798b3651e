#include "commands/sample/deck_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace quarkloom::commands {
namespace {
constexpr char const* pattern = R"(# {field} on a {extent}^3 x {nt} lattice.
# Wilson quarks are distilled with the {vectors} lowest modes of the Laplacian.
#   quarkloom run deck.yaml
#   quarkloom inspect --values out/correlators_1.h5

# Paths are relative to this file, and {{cfg}} stands for each of these numbers.
configs: {{first: 1, last: {configs}}}

# Flavors of equal mass share one file, which lets their diagrams merge or cancel.
quarks:
{quarks}elementals: elementals_{{cfg}}.h5

# Flavor and spin. Spin matrices are in the Dirac-Pauli basis, whatever the files use.
hadrons:
  pip: meson(dbar, g5, u)
  rhop: meson(dbar, g3, u)
  proton: baryon(u, C*g5*Pp, d, u, spin=0)
{hadrons}
# Sums of products of hadrons, with momenta in units of 2 pi / L. These files have p^2 <= {max_p2}.
operators:
  pion: pip(0,0,0)
  rho: rhop(0,0,0)
  N: proton(0,0,0)
{operators}{currents}
# Each is a matrix, with its operators at both the sink and the source.
correlators:
  pion: {{operators: [pion]}}
  rho: {{operators: [{rho}]}}
  nucleon: {{operators: [N]}}
{correlators}
# The files hold {stored}.
time: {{sources: [{sources}], separations: {{first: 0, last: {last}}}{insertions}}}

output: out/correlators_{{cfg}}.h5
)";

constexpr char const* currents_text = R"(
# Lines through a current, and the currents. J4 is Wilson's conserved one, of the u quark.
inserted:
  - {quarks: [light, light], perambulators: "light_light_{cfg}.h5"}
currents:
  A3: -i * (current(ubar, g3*g5, u) - current(dbar, g3*g5, d))
  V4: current(ubar, g4, u) - current(dbar, g4, d)
  J4: current(ubar, g4, u, kernel=link_sum) + current(ubar, 1, u, kernel=link_difference)
)";

std::string three_point_text(Settings const& settings) {
  auto const separations = insertions_of(settings).separations;
  auto const entry = [&](char const* name, char const* keys) {
    return fmt::format("  {}: {{{}, separations: [{}]}}\n", name, keys,
                       fmt::join(separations, ", "));
  };
  auto text = entry("charge", R"x(operators: [pion], currents: ["J4(0,0,0)"], connected: true)x") +
              entry("axial", R"x(operators: [N], currents: ["V4(0,0,0)", "A3(0,0,0)"])x");
  if (settings.max_p2 == 0) return text;
  return text +
         entry(
             "form_factor",
             R"x(sink: [pion], source: [pion, pion_moving], currents: ["V4(0,0,0)", "V4(0,0,1)"])x");
}
}  // namespace

std::string deck_text(Settings const& settings) {
  std::string quarks;
  for (auto const& [name, flavors, solves] : quarks_of(settings)) {
    quarks +=
        fmt::format("  {0}: {{flavors: [{1}], perambulators: \"{0}_{{cfg}}.h5\"}}", name, flavors);
    quarks += settings.free ? fmt::format("  # bare mass {:.3g}\n", 0.5 / solves.kappa - 4)
                            : fmt::format("  # kappa {}\n", solves.kappa);
  }
  std::string hadrons;
  std::string operators;
  std::string correlators;
  auto const add_correlator = [&](char const* name, char const* hadron) {
    operators += fmt::format("  {}: {}\n", name, hadron);
    correlators += fmt::format("  {0}: {{operators: [{0}]}}\n", name);
  };
  if (settings.max_p2 > 0) add_correlator("rho_moving", "rhop(0,0,1)");
  if (settings.max_p2 > 0 && settings.currents) add_correlator("pion_moving", "pip(0,0,1)");
  if (settings.strange) {
    hadrons += "  kp: meson(sbar, g5, u)\n";
    add_correlator("kaon", "kp(0,0,0)");
  }
  if (settings.charm) {
    hadrons += "  dp: meson(dbar, g5, c)\n";
    add_correlator("D", "dp(0,0,0)");
  }
  // The line between two sink pions needs every source time.
  bool const two_pions = settings.every_source && settings.max_p2 > 0;
  if (two_pions) {
    hadrons += "  pi0: (meson(dbar, g5, d) - meson(ubar, g5, u)) / sqrt(2)\n";
    operators +=
        "  pipi: pip(0,0,1) * pi0(0,0,-1) - pi0(0,0,1) * pip(0,0,-1)  # isospin 1, P wave\n";
  }
  if (settings.currents) correlators += three_point_text(settings);
  using fmt::arg;
  return fmt::format(
      pattern,
      arg("field", settings.free ? "The free field"
                                 : fmt::format("Quenched QCD at beta = {}, from seed {},",
                                               ensemble_beta, settings.seed)),
      arg("extent", settings.extent), arg("nt", settings.nt), arg("vectors", settings.vectors),
      arg("configs", settings.configs), arg("quarks", quarks), arg("hadrons", hadrons),
      arg("max_p2", settings.max_p2), arg("operators", operators),
      arg("rho", two_pions ? "rho, pipi" : "rho"), arg("correlators", correlators),
      arg("stored", settings.every_source ? "every source time" : "only these source times"),
      arg("sources", fmt::format("{}", fmt::join(source_times(settings), ", "))),
      arg("currents", settings.currents ? currents_text : ""),
      arg("insertions", settings.currents ? ", insertions: between" : ""),
      arg("last", settings.nt / 2));
}
}  // namespace quarkloom::commands
