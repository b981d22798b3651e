# The rho resonance: two pions of isospin 1 in a P wave. docs/tutorial.md explains this study.
#   quarkloom sample study --every-source --max-p2 2
#   cp -r input/rho study && quarkloom run study/rho/deck.yaml
#   quarkloom analyze study/rho/out --plots study/rho/plots
configs: {first: 1, last: 20}
quarks:
  light: {flavors: [u, d], perambulators: "../light_{cfg}.h5"}
elementals: ../elementals_{cfg}.h5
channels:
  I1:
    hadrons: [rho, "pi,pi"]
    isospin: 1
    momenta: [[0,0,0], [0,0,1]]
    irreps: [T1u, A1]
    max_p2: 2
time:
  # Quarks annihilate, so the perambulators hold every source time anyway.
  sources: stored
  separations: {first: 1, last: 15}
output: out/correlators_{cfg}.h5
