# D D* scattering with isospin 0 and J^P = 1+, the channel of the doubly charmed tetraquark Tcc.
#   quarkloom sample study --charm
#   cp -r input/d-dstar study && quarkloom run study/d-dstar/deck.yaml
#   quarkloom analyze study/d-dstar/out --plots study/d-dstar/plots
configs: {first: 1, last: 20}
quarks:
  light: {flavors: [u, d], perambulators: "../light_{cfg}.h5"}
  charm: {flavors: [c], perambulators: "../charm_{cfg}.h5"}
elementals: ../elementals_{cfg}.h5
channels:
  # With one unit of momentum each, the mesons have two states in T1g: the S and the D wave.
  Tcc: {hadrons: ["D,D*"], isospin: 0, momenta: [[0,0,0], [0,0,1]], irreps: [T1g, A2], max_p2: 1}
time:
  # Two charm quarks and two light antiquarks cannot annihilate, so a few source times are enough.
  sources: [0, 4, 8, 12]
  separations: {first: 1, last: 15}
output: out/correlators_{cfg}.h5
