configs: [1]
quarks:
  light: {flavors: [u, d], propagator: propagator.h5, source: [0, 0, 1, 2], time_boundary: antiperiodic}
hadrons:
  pip: meson(dbar, g5, u)
operators:
  pi: pip(0,0,0)
correlators:
  pion: {operators: [pi]}
time: {separations: [-1, 1]}
output: point_out.h5
