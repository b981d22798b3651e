// study/currents.hpp: decks with three-point functions.
#pragma once
#include <fmt/format.h>

#include "support/project.hpp"

namespace quarkloom::study::test {
/// As matrix_deck(), with a strange quark, the kaon kp and some currents. `keys` are those of the
/// correlator `three`.
inline std::string deck_with_currents(
    std::vector<std::string> const& operators, std::string const& keys,
    std::string const& time = "{sources: [0, 3], separations: [0, 2], insertions: between}") {
  auto text = support::replaced(support::matrix_deck(operators, time), "elementals:",
                                R"(  strange: {flavors: [s], perambulators: "strange_{cfg}.h5"}
inserted:
  - {quarks: [light, light], perambulators: "ll_{cfg}.h5"}
  - {quarks: [light, strange], perambulators: "ls_{cfg}.h5"}
  - {quarks: [strange, light], perambulators: "sl_{cfg}.h5"}
currents:
  V: current(ubar, g4, u) - current(dbar, g4, d)
  A: current(ubar, g3*g5 + 0.5*i*g1*g2, u) - current(dbar, g3*g5 + 0.5*i*g1*g2, d)
  W: current(dbar, g1*(1 - g5), u)
  K: current(sbar, g2 + 2*i, u) + current(ubar, g5, s, kernel=link)
  U: current(ubar, 1, u) + 3 * current(ubar, g4, u, kernel=link)
elementals:)");
  text = support::replaced(text, "hadrons:", "hadrons:\n  kp: meson(sbar, g5, u)");
  return support::replaced(text,
                           "time:", fmt::format("  three: {{operators: [O*], {}}}\ntime:", keys));
}
}  // namespace quarkloom::study::test
