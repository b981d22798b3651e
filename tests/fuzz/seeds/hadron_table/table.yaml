a1:
  spins: {x: g5*g1, y: g5*g2, z: g5*g3}   # each takes the place of G
  members:                                # from the highest isospin component down
    a1p: meson(dbar, G, u)
    a10: (meson(dbar, G, d) - meson(ubar, G, u)) / sqrt(2)
    a1m: -meson(ubar, G, d)
Lambdac:
  spins: {up: [C*g5*Pp, 0], dn: [C*g5*Pp, 1]}   # G and S
  members:
    Lambdac: baryon(u, G, d, c, spin=S)
etac:
  spins: g5
  members:
    etac: meson(cbar, G, c)
