// operators/built_in.hpp: the hadrons that need no table from the user, in the form of one.
#pragma once
#include <string_view>

namespace quarkloom::operators {
inline constexpr std::string_view built_in_table = R"yaml(
pi:
  spins: &pseudoscalar g5
  members:
    pip: &d_u meson(dbar, G, u)
    pi0: &neutral (meson(dbar, G, d) - meson(ubar, G, u)) / sqrt(2)
    pim: &u_d -meson(ubar, G, d)
eta: {spins: *pseudoscalar, members: {eta: &light "(meson(ubar, G, u) + meson(dbar, G, d)) / sqrt(2)"}}
etas: {spins: *pseudoscalar, members: {etas: &s_s "meson(sbar, G, s)"}}
K: {spins: *pseudoscalar, members: {Kp: &s_u "meson(sbar, G, u)", K0: &s_d "meson(sbar, G, d)"}}
Kbar: {spins: *pseudoscalar, members: {Kbar0: &d_s "meson(dbar, G, s)", Km: &u_s "-meson(ubar, G, s)"}}
D: {spins: *pseudoscalar, members: {Dp: &d_c "meson(dbar, G, c)", D0: &u_c "-meson(ubar, G, c)"}}
Dbar: {spins: *pseudoscalar, members: {Dbar0: &c_u "meson(cbar, G, u)", Dm: &c_d "meson(cbar, G, d)"}}
Ds: {spins: *pseudoscalar, members: {Dsp: &s_c "meson(sbar, G, c)"}}
Dsbar: {spins: *pseudoscalar, members: {Dsm: &c_s "meson(cbar, G, s)"}}
etac: {spins: *pseudoscalar, members: {etac: &c_c "meson(cbar, G, c)"}}
B: {spins: *pseudoscalar, members: {Bp: &b_u "meson(bbar, G, u)", B0: &b_d "meson(bbar, G, d)"}}
Bbar: {spins: *pseudoscalar, members: {Bbar0: &d_b "meson(dbar, G, b)", Bm: &u_b "-meson(ubar, G, b)"}}
Bs: {spins: *pseudoscalar, members: {Bs0: &b_s "meson(bbar, G, s)"}}
Bsbar: {spins: *pseudoscalar, members: {Bsbar0: &s_b "meson(sbar, G, b)"}}
Bc: {spins: *pseudoscalar, members: {Bcp: &b_c "meson(bbar, G, c)"}}
Bcbar: {spins: *pseudoscalar, members: {Bcm: &c_b "meson(cbar, G, b)"}}
etab: {spins: *pseudoscalar, members: {etab: &b_b "meson(bbar, G, b)"}}
sigma: {spins: 1, members: {sigma: *light}}

rho: {spins: &vector {x: g1, y: g2, z: g3}, members: {rhop: *d_u, rho0: *neutral, rhom: *u_d}}
omega: {spins: *vector, members: {omega: *light}}
phi: {spins: *vector, members: {phi: *s_s}}
Kstar: {spins: *vector, members: {Kstarp: *s_u, Kstar0: *s_d}}
Kbarstar: {spins: *vector, members: {Kbarstar0: *d_s, Kstarm: *u_s}}
Dstar: {spins: *vector, members: {Dstarp: *d_c, Dstar0: *u_c}}
Dbarstar: {spins: *vector, members: {Dbarstar0: *c_u, Dstarm: *c_d}}
Dsstar: {spins: *vector, members: {Dsstarp: *s_c}}
Dsbarstar: {spins: *vector, members: {Dsstarm: *c_s}}
Jpsi: {spins: *vector, members: {Jpsi: *c_c}}
Bstar: {spins: *vector, members: {Bstarp: *b_u, Bstar0: *b_d}}
Bbarstar: {spins: *vector, members: {Bbarstar0: *d_b, Bstarm: *u_b}}
Bsstar: {spins: *vector, members: {Bsstar0: *b_s}}
Bsbarstar: {spins: *vector, members: {Bsbarstar0: *s_b}}
Bcstar: {spins: *vector, members: {Bcstarp: *b_c}}
Bcbarstar: {spins: *vector, members: {Bcstarm: *c_b}}
Upsilon: {spins: *vector, members: {Upsilon: *b_b}}

N:
  spins: &octet {up: [C*g5*Pp, 0], dn: [C*g5*Pp, 1]}
  members:
    proton: baryon(u, G, d, u, spin=S)
    neutron: baryon(u, G, d, d, spin=S)
Lambda:
  spins: *octet
  members:
    Lambda: sqrt(3/2) * baryon(u, G, d, s, spin=S)
Sigma:
  spins: *octet
  members:
    Sigmap: baryon(u, G, s, u, spin=S)
    Sigma0: (baryon(u, G, s, d, spin=S) + baryon(d, G, s, u, spin=S)) / sqrt(2)
    Sigmam: baryon(d, G, s, d, spin=S)
Xi:
  spins: *octet
  members:
    Xi0: baryon(u, G, s, s, spin=S)
    Xim: baryon(d, G, s, s, spin=S)

Delta:
  spins: &decuplet
    up3: [C*(g1 - i*g2)*Pp/2, 0]
    up1: [C*(g1 - i*g2)*Pp*sqrt(3)/2, 1]
    dn1: [-C*(g1 + i*g2)*Pp*sqrt(3)/2, 0]
    dn3: [-C*(g1 + i*g2)*Pp/2, 1]
  members:
    Deltapp: baryon(u, G, u, u, spin=S)
    Deltap: (baryon(u, G, u, d, spin=S) + 2*baryon(u, G, d, u, spin=S)) / sqrt(3)
    Delta0: (baryon(d, G, d, u, spin=S) + 2*baryon(u, G, d, d, spin=S)) / sqrt(3)
    Deltam: baryon(d, G, d, d, spin=S)
Sigmastar:
  spins: *decuplet
  members:
    Sigmastarp: (baryon(u, G, u, s, spin=S) + 2*baryon(u, G, s, u, spin=S)) / sqrt(3)
    Sigmastar0: (baryon(u, G, d, s, spin=S) + baryon(u, G, s, d, spin=S) + baryon(d, G, s, u, spin=S)) * sqrt(2/3)
    Sigmastarm: (baryon(d, G, d, s, spin=S) + 2*baryon(d, G, s, d, spin=S)) / sqrt(3)
Xistar:
  spins: *decuplet
  members:
    Xistar0: (baryon(s, G, s, u, spin=S) + 2*baryon(u, G, s, s, spin=S)) / sqrt(3)
    Xistarm: (baryon(s, G, s, d, spin=S) + 2*baryon(d, G, s, s, spin=S)) / sqrt(3)
Omega:
  spins: *decuplet
  members:
    Omega: baryon(s, G, s, s, spin=S)
)yaml";
}  // namespace quarkloom::operators
