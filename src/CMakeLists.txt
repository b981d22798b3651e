# One library for each folder, from the bottom up. A folder may include only what it USES, and what
# those use, and may use only folders above it in this list, so there is no circle.
quarkloom_precompile(source)

quarkloom_library(core PUBLIC fmt::fmt Threads::Threads PRIVATE quarkloom::xxhash)
quarkloom_library(physics COLD USES core)
quarkloom_library(tensor USES core)
quarkloom_library(gauge OWN_FLAGS USES core)
quarkloom_library(comm COLD USES core EXCLUDE mpi_job.cpp)
if(QUARKLOOM_MPI AND MPI_C_FOUND)
  target_sources(quarkloom_comm PRIVATE comm/mpi_job.cpp)
  target_link_libraries(quarkloom_comm PRIVATE MPI::MPI_C)
  target_compile_definitions(quarkloom_comm PRIVATE QUARKLOOM_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

# Files
quarkloom_library(files USES core)
quarkloom_library(hdf5 COLD USES files PUBLIC HDF5::HDF5 PRIVATE quarkloom::lzf)
quarkloom_library(formats USES hdf5 physics gauge PRIVATE pugixml::pugixml ZLIB::ZLIB)
quarkloom_library(provenance COLD USES hdf5 physics PRIVATE nlohmann_json::nlohmann_json)
quarkloom_library(inputs USES formats provenance tensor)
quarkloom_library(results COLD USES formats provenance PRIVATE nlohmann_json::nlohmann_json)
quarkloom_library(deck COLD USES formats PRIVATE yaml-cpp::yaml-cpp)

# From operators to a running program
quarkloom_library(operators COLD USES deck)
quarkloom_library(wick USES physics tensor)
quarkloom_library(graph USES tensor)
quarkloom_library(schedule USES graph)
quarkloom_library(memory USES core)
include(kernels/Kernels.cmake)
quarkloom_library(exec USES schedule memory kernels/contraction)
quarkloom_library(point USES wick kernels/contraction)

# Studies and their results
quarkloom_library(study COLD USES operators inputs exec point results)
quarkloom_library(campaign COLD USES study comm PRIVATE nlohmann_json::nlohmann_json)
quarkloom_library(analysis USES physics kernels/kmeans kernels/tridiagonal PRIVATE Eigen3::Eigen)
quarkloom_library(ensemble COLD USES campaign analysis)
quarkloom_library(plot COLD USES analysis results)

# What makes inputs
quarkloom_library(sample OWN_FLAGS USES formats kernels/back_end PRIVATE Eigen3::Eigen)
foreach(name gauge sample)
  target_compile_options(quarkloom_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
endforeach()
# The Markov chain amplifies rounding, so it must round alike with and without fused multiply-adds.
set_source_files_properties(gauge/gauge_field.cpp sample/markov_chain.cpp
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
# Threads share out the resamples and the time slices, and Eigen must not start more within one.
foreach(name analysis sample)
  target_compile_definitions(quarkloom_${name} PRIVATE EIGEN_DONT_PARALLELIZE)
endforeach()

# The options of all commands belong to the program. Three are libraries of their own, so that the
# tests of the engine and the readers do not wait for the analysis.
foreach(name run plan)
  quarkloom_library(commands/${name} COLD USES campaign EXCLUDE command_line.cpp)
endforeach()
quarkloom_library(commands/inspect COLD USES inputs results EXCLUDE command_line.cpp)
file(GLOB_RECURSE parsers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands CONFIGURE_DEPENDS
     commands/command_line.cpp)
quarkloom_library(commands COLD
                  USES commands/run commands/plan commands/inspect
                       ensemble plot operators sample kernels/elementals
                  EXCLUDE main.cpp ${parsers} run/run.cpp plan/plan.cpp plan/drawings.cpp
                          inspect/inspect.cpp inspect/inspect_results.cpp
                  PRIVATE nlohmann_json::nlohmann_json)
list(TRANSFORM parsers PREPEND commands/)
add_executable(quarkloom commands/main.cpp ${parsers})
target_link_libraries(quarkloom PRIVATE quarkloom::commands CLI11::CLI11)
set_target_properties(quarkloom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
quarkloom_warnings(quarkloom)
# Optimising the option parser takes far longer than running it.
target_compile_options(quarkloom PRIVATE -O0)

# The commit changes without CMake running again, so each build asks for it.
set(version_header ${CMAKE_CURRENT_BINARY_DIR}/generated/build_version.hpp)
add_custom_target(
  quarkloom_version BYPRODUCTS ${version_header}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${version_header} -P ${PROJECT_SOURCE_DIR}/cmake/Version.cmake VERBATIM)
add_dependencies(quarkloom_campaign quarkloom_version)
target_include_directories(quarkloom_campaign PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(campaign/version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
