file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(quarkloom-benchmark ${sources} ../tests/support/counting_vendor.cpp
               ../tests/support/propagator_writer.cpp)
target_include_directories(quarkloom-benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(quarkloom-benchmark PRIVATE quarkloom::commands CLI11::CLI11 LAPACK::LAPACK
                      yaml-cpp::yaml-cpp)
set_target_properties(quarkloom-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_precompile_headers(quarkloom-benchmark REUSE_FROM quarkloom_source_headers)
quarkloom_warnings(quarkloom-benchmark)
