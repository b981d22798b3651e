# The deuteron's channel, two nucleons of isospin 0 and spin 1, beside that of two neutrons.
#   quarkloom sample study
#   cp -r input/deuteron study && quarkloom run study/deuteron/deck.yaml
#   quarkloom analyze study/deuteron/out --plots study/deuteron/plots
configs: {first: 1, last: 20}
quarks:
  light: {flavors: [u, d], perambulators: "../light_{cfg}.h5"}
elementals: ../elementals_{cfg}.h5
channels:
  # With one unit of momentum each, the nucleons have two states in T1g: the S and the D wave.
  deuteron: {hadrons: ["N,N"], isospin: 0, momenta: [[0,0,0], [0,0,1]], irreps: [T1g, A2], max_p2: 1}
  dineutron: {hadrons: ["N,N"], isospin: 1, irreps: [A1g], max_p2: 1}
time:
  # There are no antiquarks to annihilate, so a few source times are enough. Each serves twice.
  sources: [0, 4, 8, 12]
  backward: [0, 4, 8, 12]
  separations: {first: 1, last: 8}
output: out/correlators_{cfg}.h5
