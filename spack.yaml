# The libraries that quarkloom builds with; see docs/install.md.
spack:
  specs:
    - cmake@3.25:
    - kokkos  # for GPUs: kokkos +cuda +wrapper cuda_arch=90
    - openblas threads=openmp
    - hdf5 ~mpi
    - mpi
    - yaml-cpp
    - cli11
    - fmt
    - nlohmann-json
    - eigen@3.4
    - xxhash
    - pugixml
    - liblzf
    - zlib-api
    - gnuplot
    - googletest +gmock
  concretizer:
    unify: true
  view: true
