find_package(GTest REQUIRED)
include(GoogleTest)

quarkloom_precompile(test <gmock/gmock.h> <random>)
target_link_libraries(quarkloom_test_headers PRIVATE GTest::gmock)
target_compile_options(quarkloom_test_headers PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER sources EXCLUDE REGEX temporary_folder)
add_library(quarkloom_test_folders STATIC support/temporary_folder.cpp)
target_include_directories(quarkloom_test_folders PUBLIC ${PROJECT_SOURCE_DIR}/tests)
quarkloom_warnings(quarkloom_test_folders)
add_library(quarkloom_test_support STATIC ${sources})
target_link_libraries(quarkloom_test_support PUBLIC quarkloom_test_folders quarkloom::commands_run
                      quarkloom::commands_plan quarkloom::commands_inspect
                      nlohmann_json::nlohmann_json GTest::gmock)
target_precompile_headers(quarkloom_test_support REUSE_FROM quarkloom_source_headers)
target_compile_options(quarkloom_test_support PRIVATE $<$<CONFIG:Release>:-O1>)
quarkloom_warnings(quarkloom_test_support)

# These need only their own folder of src/, and so build quickly.
foreach(name analysis comm deck hdf5 memory physics tensor)
  quarkloom_test(${name} quarkloom::${name} quarkloom_test_folders)
endforeach()
foreach(name exec files formats graph inputs provenance results schedule wick)
  quarkloom_test(${name} quarkloom_test_support)
endforeach()
foreach(name campaign commands core ensemble gauge identities kernels operators point sample study)
  quarkloom_test(${name} quarkloom_test_support quarkloom::commands)
  add_dependencies(test_${name} quarkloom)
endforeach()

# One libFuzzer program for each parser. Without QUARKLOOM_FUZZ they are only there to be linted.
add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(fuzz_${name} PRIVATE quarkloom::study quarkloom::operators quarkloom_test_folders)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  quarkloom_warnings(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
endforeach()

add_test(NAME Layout.AnUndeclaredIncludeFailsTheBuild
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src -DFOLDER=wick -DALLOWED=wick,core
                 -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
set_tests_properties(Layout.AnUndeclaredIncludeFailsTheBuild PROPERTIES PASS_REGULAR_EXPRESSION
                     "src/CMakeLists.txt[ \n]+does[ \n]+not[ \n]+let")
