# Three pions of isospin 3. The two-pion levels fix the pair force, and what is left of the
# three-pion shifts is the three-body force.
#   quarkloom sample study --max-p2 2
#   cp -r input/three-pions study && quarkloom run study/three-pions/deck.yaml
#   quarkloom analyze study/three-pions/out --plots study/three-pions/plots
configs: {first: 1, last: 20}
quarks:
  light: {flavors: [u, d], perambulators: "../light_{cfg}.h5"}
elementals: ../elementals_{cfg}.h5
channels:
  I2: {hadrons: ["pi,pi"], isospin: 2, momenta: [[0,0,0], [0,0,1]], irreps: [A1g, A1], max_p2: 1}
  I3:
    hadrons: ["pi,pi,pi"]
    isospin: 3
    momenta: [[0,0,0], [0,0,1]]
    irreps: [A1u, A2]
    max_p2: 2
    # The lowest levels, and none skipped: p^2 = 2, 1, 0 lies below 1, 1, 1.
    max_energy: 4.2
    masses: {pi: 0.89}
    extent: 6
time:
  # No quarks annihilate at the highest isospin, so a few source times are enough.
  sources: [0, 4, 8, 12]
  separations: {first: 1, last: 15}
output: out/correlators_{cfg}.h5
