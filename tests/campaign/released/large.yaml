configs: [1]
quarks:
  light: {flavors: [u, d], perambulators: large_light.h5}
elementals: large_elementals.h5
hadrons:
  pip: meson(dbar, g5, u)
operators:
  pi: pip(0,0,0)
correlators:
  pion: {operators: [pi]}
time: {sources: [0], separations: [1, 2, 3]}
output: large_out.h5
