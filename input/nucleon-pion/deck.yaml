# Nucleon-pion scattering at isospin 3/2: the S wave, and the P wave with the Delta.
#   quarkloom sample study --every-source
#   cp -r input/nucleon-pion study && quarkloom run study/nucleon-pion/deck.yaml
#   quarkloom analyze study/nucleon-pion/out --plots study/nucleon-pion/plots
configs: {first: 1, last: 20}
quarks:
  light: {flavors: [u, d], perambulators: "../light_{cfg}.h5"}
elementals: ../elementals_{cfg}.h5
channels:
  # The pion's parity is odd, so the S wave is in G1u. A moving frame's G1 holds both waves.
  Npi:
    hadrons: [Delta, "N,pi"]
    isospin: 3/2
    momenta: [[0,0,0], [0,0,1]]
    irreps: [G1u, Hg, G1]
    max_p2: 1
time:
  # Between the Delta and a nucleon with a pion, quarks annihilate. So the perambulators must hold
  # every source time, though only these are used as the correlators' sources.
  sources: [0, 4, 8, 12]
  backward: [0, 4, 8, 12]
  separations: {first: 1, last: 8}
output: out/correlators_{cfg}.h5
