configs: [1, 2, 3, 4]
quarks:
  light: {flavors: [u, d], perambulators: "light_{cfg}.h5"}
elementals: elementals_{cfg}.h5
hadrons:
  pip: meson(dbar, g5, u)
  sigma: meson(ubar, 1, u) + meson(dbar, 1, d)
operators:
  pi: pip(0,0,0)
  scalar: sigma(0,0,0)
correlators:
  pion: {operators: [pi]}
  vacuum: {operators: [scalar]}
time: {sources: [0, 2], separations: [1, 2]}
output: out/c_{cfg}.h5
