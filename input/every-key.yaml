# The keys for two-point functions in exact distillation; docs/deck.md is the reference. Like the
# other examples, it runs on the sample data:
#
#   quarkloom sample try --strange --every-source --configs 1
#   cp input/every-key.yaml try && quarkloom run try/every-key.yaml

# Configuration numbers. Any list of integers may be a range: {first: 100, last: 900, step: 20},
# which may have gaps, as in except: [180]. Replicas take `streams: {r0: [1, 2], r1: [1]}` in place of
# this key, and {stream} in each path.
configs: [1]

# One entry per quark mass. Paths start from this file's folder, and {cfg} is the configuration
# number; {cfg:04d} would pad it to 0001.
quarks:
  light:
    flavors: [u, d]                 # flavors of one quark share its perambulators
    perambulators: light_{cfg}.h5
  strange:
    flavors: [s]
    perambulators: strange_{cfg}.h5
    g5_hermitian: false             # optional: read backward lines instead of deriving them
    annihilation: true              # optional: false drops its lines within the sink or the source

# A path, or a map like this one. docs/formats.md has the keys for other programs' files.
elementals:
  path: elementals_{cfg}.h5
  format: quarkloom                 # optional, here and in a quark; or hadrons, easydistillation
  baryons: elementals_{cfg}.h5      # optional: take the baryons from a file of their own

vectors: 3                          # optional: keep only the first 3 eigenvectors

# Optional: accept inputs whose zeros look unwritten, or whose files seem not to belong together.
# The sample needs neither.
vouch_for: [zeros, conventions]

# Flavor and spin structure, without momentum.
hadrons:
  kp: meson(sbar, g5, u)
  kp_axial: meson(sbar, g4*g5, u, elemental=local)   # local is the default
  kp_mixed: 0.8 * kp + 0.6 * kp_axial                # earlier definitions can be used
  proton: baryon(u, C*g5*Pp, d, u, spin=0)

# Sums of products of hadrons, each with a momentum in units of 2 pi / L.
operators:
  K: kp(0,0,0)
  K_axial: kp_axial(0,0,0)
  K_mixed: kp_mixed(0,0,0)
  N: proton(0,0,0)
  NK: >-                            # a long expression continues on indented lines
    (proton(0,0,1) * kp(0,0,-1)
    + proton(0,0,-1) * kp(0,0,1)) / sqrt(2)

# Each entry is one matrix in the output, under /correlators/<name>.
correlators:
  kaon: {sink: [K, K_axial, K_mixed], source: [K]}   # 3 x 1
  nucleon: {operators: [N]}                          # the same list on both sides
  nucleon-kaon: {operators: [NK], diagrams: true}    # each diagram by itself too
  both-kaons:
    average: [{operators: [K]}, {operators: [K_axial]}]

# Optional: correlators from quantum numbers. docs/channels.md has the further keys.
channels:
  I2: {hadrons: ["pi,pi"], isospin: 2, momenta: [[0,0,0], [0,0,1]], max_p2: 1}
  K: {single: K, derivatives: 0, hybrids: true, irreps: [A1u]}   # g_parity needs a neutral flavor

time:
  sources: {first: 0, last: 8, step: 8}              # or stored; `backward` takes the same
  offsets: {1: 3}                                    # optional: by configuration, or a file
  separations: [-2, -1, 0, 1, 2, 3, 4]               # sink time minus source time

output: out/every-key_{cfg}.h5
