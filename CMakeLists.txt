cmake_minimum_required(VERSION 3.25)
project(quarkloom VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(QUARKLOOM_CUDA "Run on a GPU, with cuBLAS and a CUDA Kokkos" OFF)
option(QUARKLOOM_MPI "Use MPI, if there is one" ON)
option(QUARKLOOM_TESTS "Build the tests" ON)
option(QUARKLOOM_FUZZ "Link the fuzzers, which needs Clang" OFF)
option(QUARKLOOM_WERROR "Treat compiler warnings as errors" OFF)

# A folder compiles as one file, which parses its headers and instantiates its templates once.
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

if(QUARKLOOM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_subdirectory(src)
add_subdirectory(benchmarks)
include(cmake/Install.cmake)
if(QUARKLOOM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
