# Hadrons from point-to-all propagators in lalibe's HDF5. Put in your own files' names; the sample
# has none. `quarkloom inspect FILE` lists the datasets of one.
configs: {first: 1000, last: 1100, step: 20}

# The source's position and the time boundary come from each file.
quarks:
  light: {flavors: [u, d], propagator: "prop_{cfg}.h5", dataset: props/light}
  strange: {flavors: [s], propagator: "prop_{cfg}.h5", dataset: props/strange}

hadrons:
  pip: meson(dbar, g5, u)
  kp: meson(sbar, g5, u)
  proton: baryon(u, C*g5*Pp, d, u, spin=0)
  omega: baryon(s, C*(g1 - i*g2)*Pp, s, s, spin=0)

operators:
  pion: pip(0,0,0)
  pion_moving: pip(0,0,1)
  N: proton(0,0,0)
  Omega: omega(0,0,0)
  piK: pip(0,0,0) * kp(0,0,0)
  piK_back_to_back: pip(0,0,1) * kp(0,0,-1) + pip(0,0,-1) * kp(0,0,1)

# A source has no momentum, so one source operator serves all sinks.
correlators:
  pion: {sink: [pion, pion_moving], source: [pion]}
  nucleon: {operators: [N]}
  omega: {operators: [Omega]}
  piK: {sink: [piK, piK_back_to_back], source: [piK]}

time: {separations: {first: 0, last: 15}}
output: out/point_{cfg}.h5
