# Everything comes from find_package, so CMAKE_PREFIX_PATH or a site's modules choose the libraries.
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(HDF5 1.10.5 REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
# The kernels pass 32-bit integers, which a BLAS with 64-bit ones would misread.
set(BLA_SIZEOF_INTEGER 4)
find_package(BLAS REQUIRED)
find_package(LAPACK REQUIRED)
find_package(Kokkos REQUIRED)
find_package(CUDAToolkit QUIET)

if(QUARKLOOM_CUDA AND NOT (CUDAToolkit_FOUND AND Kokkos_ENABLE_CUDA))
  message(FATAL_ERROR "The cuda preset needs the CUDA toolkit and a Kokkos built with CUDA, but "
                      "found ${Kokkos_DIR}. Set Kokkos_ROOT and configure with --fresh.")
elseif(Kokkos_ENABLE_CUDA AND NOT QUARKLOOM_CUDA)
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} is built with CUDA. Use the cuda preset, or set "
                      "Kokkos_ROOT to another one and configure with --fresh.")
endif()

if(QUARKLOOM_MPI)
  find_package(MPI COMPONENTS C)
endif()

# xxHash has no CMake package everywhere, and its header is all that is needed.
find_path(QUARKLOOM_XXHASH_INCLUDE xxhash.h REQUIRED)
add_library(quarkloom::xxhash INTERFACE IMPORTED)
target_include_directories(quarkloom::xxhash INTERFACE ${QUARKLOOM_XXHASH_INCLUDE})

# Nor has liblzf.
find_path(QUARKLOOM_LZF_INCLUDE lzf.h PATH_SUFFIXES liblzf REQUIRED)
find_library(QUARKLOOM_LZF_LIBRARY lzf REQUIRED)
add_library(quarkloom::lzf INTERFACE IMPORTED)
target_include_directories(quarkloom::lzf INTERFACE ${QUARKLOOM_LZF_INCLUDE})
target_link_libraries(quarkloom::lzf INTERFACE ${QUARKLOOM_LZF_LIBRARY})

add_library(quarkloom::blas INTERFACE IMPORTED)
target_link_libraries(quarkloom::blas INTERFACE BLAS::BLAS OpenMP::OpenMP_CXX)

# Debian's Kokkos comes from Trilinos, and its Kokkos::kokkos names a folder that does not exist.
add_library(quarkloom::kokkos INTERFACE IMPORTED)
if(Kokkos_LIBRARIES MATCHES "^trilinos_")
  target_include_directories(quarkloom::kokkos INTERFACE ${Kokkos_INCLUDE_DIRS})
  find_library(QUARKLOOM_KOKKOS_CORE trilinos_kokkoscore HINTS ${Kokkos_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(quarkloom::kokkos INTERFACE ${QUARKLOOM_KOKKOS_CORE})
else()
  target_link_libraries(quarkloom::kokkos INTERFACE Kokkos::kokkos)
endif()

# yaml-cpp 0.8 gave its target a namespace.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
