#include "identities/decks.hpp"

#include <fmt/format.h>

namespace quarkloom::identities {
namespace {
constexpr std::string_view hadrons = R"(
  pi_plus: meson(dbar, g5, u)
  pi_minus: meson(ubar, g5, d)
  pi_zero: (meson(ubar, g5, u) - meson(dbar, g5, d)) / sqrt(2)
  eta8: (meson(ubar, g5, u) + meson(dbar, g5, d) - 2 * meson(sbar, g5, s)) / sqrt(6)
  kaon: meson(sbar, g5, u)
  rho_plus: meson(dbar, g1 - i*g2, u)
  b1_plus: meson(dbar, g5, u, elemental=D2)
  f0: meson(ubar, 1, u) + meson(dbar, 1, d)
  phi: meson(sbar, g4*g3, s, elemental=D2)
  proton: baryon(u, C*g5*Pp, d, u, spin=0)
  neutron: baryon(u, C*g5*Pp, d, d, spin=1)
  odd_proton: baryon(u, C*g4, d, u, spin=3, elemental=D2)
  delta: baryon(u, C*(g1 - i*g2), u, u, spin=1)
  sigma_plus: baryon(u, C*g5*Pp, s, u, spin=0)
  sigma_zero: (baryon(u, C*g5*Pp, s, d, spin=0) + baryon(d, C*g5*Pp, s, u, spin=0)) / sqrt(2)
  lambda: (2 * baryon(u, C*g5*Pp, d, s, spin=0) + baryon(u, C*g5*Pp, s, d, spin=0)
           - baryon(d, C*g5*Pp, s, u, spin=0)) / sqrt(6))";
}  // namespace

std::string make_deck(std::string_view quarks, std::string_view body, std::string_view time) {
  return fmt::format(
      "configs: [1]\nquarks:{}\nelementals: elementals.h5\nhadrons:{}{}\ntime: {}\noutput: "
      "out.h5\n",
      quarks, hadrons, body, time);
}
}  // namespace quarkloom::identities
