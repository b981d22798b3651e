// One data set in every format, and decks that read it.
#pragma once
#include <sstream>

#include "support/foreign_files.hpp"
#include "support/input_files.hpp"
#include "support/project.hpp"

namespace quarkloom::formats::test {
using namespace support;

/// The keys of the quark, and the `elementals` section.
struct Keys {
  std::string quark, elementals;
};

class Formats : public testing::Test {
 protected:
  Formats() {
    write_hadrons(folder, project.data());
    write_easy_distillation(folder, project.data(), momenta);
  }

  /// Sinks wrap round the boundary, and the eta has a line from the sink to itself.
  static std::string deck(Keys const& keys, bool derivatives = false) {
    return "configs: [1]\nquarks:\n  light: {flavors: [u, d], " + keys.quark +
           "}\nelementals: " + keys.elementals + R"yaml(
hadrons:
  pip: meson(dbar, g5, u)
  eta: meson(ubar, g5, u)
  rho: meson(dbar, g3, u)
  b1: meson(dbar, g5, u, elemental=Dy) + 2 * meson(dbar, g1, u, elemental=Dzx)
  proton: baryon(u, C*g5*Pp, d, u, spin=0)
operators:
  pion: pip(0,0,0)
  loop: eta(0,0,0)
  forth: rho(1,0,-2)
  back: rho(-1,0,2)
  D: b1(1,0,-2)
  N: proton(0,1,0)
time: {sources: [3, 1], separations: [-1, 0, 2]}
output: out.h5
correlators:
  pion: {operators: [pion, loop]}
  nucleon: {operators: [N]}
  rho: {operators: [forth, back)yaml" +
           (derivatives ? ", D]}\n" : "]}\n");
  }

  /// Throws InputError.
  campaign::Report launch(std::string const& text, study::Options const& options) const {
    support::write_text(folder / "other.yaml", text);
    std::ostringstream out;
    std::ostringstream err;
    auto report = commands::run(folder / "other.yaml", options, *comm::make_single_job(),
                                *kernels::make_host_device({1}), {out, err});
    if (!report.bad.empty()) throw InputError(Problem{"run", err.str(), ""});
    return report;
  }

  [[nodiscard]] support::Correlators run(std::string const& text) const {
    launch(text, {.overwrite = true});
    return support::read_correlators(folder / "out.h5");
  }

  /// How far the correlators are from those of our own files.
  [[nodiscard]] double error(Keys const& keys, bool derivatives = false,
                             std::string const& more = "") const {
    return support::relative_error(run(deck(keys, derivatives) + more),
                                   run(deck(own, derivatives) + more));
  }

  [[nodiscard]] std::string complaint(Keys const& keys, bool derivatives = false) const {
    return refusal([&] { return run(deck(keys, derivatives)); });
  }

  Keys const own{"perambulators: light.h5", "phi.h5"};
  Keys const hadrons{
      "format: hadrons, time_boundary: antiperiodic, perambulators: "
      "'light.{cfg}/iDT_{t0}.{cfg}.h5'",
      "{format: hadrons, path: 'rho-rho.{cfg}', baryons: phi.h5}"};
  Keys const easy{"format: easydistillation, time_boundary: antiperiodic, perambulators: 1.peram",
                  "{format: easydistillation, path: 1.meson, baryons: phi.h5, derivatives: 2, "
                  "blending: false, momenta: [[1,0,-2], [0,0,0], [0,0,1], [-1,0,2]]}"};
  Keys const easy_per_source{support::replaced(easy.quark, "1.peram", "'{cfg}.t{t0:03d}.peram'"),
                             easy.elementals};
  std::vector<physics::Momentum> const momenta{{1, 0, -2}, {0, 0, 0}, {0, 0, 1}, {-1, 0, 2}};

  support::Project const project{deck(own, true), {.nt = 5, .vectors = 6}};
  std::filesystem::path const folder = project.deck().path.parent_path();
};
}  // namespace quarkloom::formats::test
