# Excited charmonium at rest, from all operators with up to two derivatives. The exotic 1-+ is in
# Cplus_P000_T1u. docs/derivatives.md explains the operators' names.
#   quarkloom sample study --charm --derivatives 2
#   cp -r input/charmonium study && quarkloom run study/charmonium/deck.yaml
#   quarkloom analyze study/charmonium/out --plots study/charmonium/plots
configs: {first: 1, last: 20}
quarks:
  # As is usual, the charm quark and antiquark do not annihilate.
  charm: {flavors: [c], perambulators: "../charm_{cfg}.h5", annihilation: false}
elementals: ../elementals_{cfg}.h5
channels:
  # Without isospin, G-parity is charge conjugation.
  Cplus: {single: etac, derivatives: 2, g_parity: +1}
  Cminus: {single: etac, derivatives: 2, g_parity: -1}
time:
  sources: [0, 4, 8, 12]
  separations: {first: 1, last: 15}
output: out/correlators_{cfg}.h5
