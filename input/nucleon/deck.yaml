# Excited nucleons of both parities at rest, from all operators with up to one derivative.
#   quarkloom sample study --baryon-derivatives 1
#   cp -r input/nucleon study && quarkloom run study/nucleon/deck.yaml
#   quarkloom analyze study/nucleon/out --plots study/nucleon/plots
configs: {first: 1, last: 20}
quarks:
  light: {flavors: [u, d], perambulators: "../light_{cfg}.h5"}
elementals: ../elementals_{cfg}.h5
channels:
  # Two derivatives give up to 60 operators in an irrep, which needs hundreds of configurations.
  N: {single: N, derivatives: 1}
time:
  sources: [0, 4, 8, 12]
  separations: {first: 1, last: 8}
output: out/correlators_{cfg}.h5
