# The study of input/rho on diluted noises, as a large volume needs. See docs/stochastic.md.
#   quarkloom sample study --every-source --max-p2 2 --noises 4
#   cp -r input/rho-stochastic study && quarkloom run study/rho-stochastic/deck.yaml
#   quarkloom analyze study/rho-stochastic/out --plots study/rho-stochastic/plots
configs: {first: 1, last: 20}
quarks:
  light:
    flavors: [u, d]
    # Two pions have four lines between sink and source, and each takes a noise of its own.
    solutions: ../light_noises_{cfg}.h5
    noises: {first: 0, last: 3}
    # A line from the sink to itself starts at every time, so its noises are interlaced in time.
    lines:
      sink: {solutions: "../light_relative_{cfg}.h5", noises: [0, 1]}
elementals: ../elementals_{cfg}.h5
channels:
  I1:
    hadrons: [rho, "pi,pi"]
    isospin: 1
    momenta: [[0,0,0], [0,0,1]]
    irreps: [T1u, A1]
    max_p2: 2
time:
  sources: [0, 4, 8, 12]
  separations: {first: 1, last: 8}
output: out/correlators_{cfg}.h5
