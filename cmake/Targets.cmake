function(quarkloom_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-sign-compare
                                           -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${QUARKLOOM_WERROR})
endfunction()

# GCC passes over a precompiled header when a library brings other flags; Clang refuses to compile.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# Parsing the same headers again is half of the build's time. Other targets with the same flags take
# these precompiled ones from quarkloom_<name>_headers.
function(quarkloom_precompile name)
  file(CONFIGURE OUTPUT precompiled_${name}.cpp CONTENT "")
  add_library(quarkloom_${name}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled_${name}.cpp)
  target_link_libraries(quarkloom_${name}_headers PRIVATE fmt::fmt)
  target_precompile_headers(
    quarkloom_${name}_headers PRIVATE <algorithm> <chrono> <complex> <filesystem> <functional> <map>
    <memory> <optional> <set> <span> <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
  quarkloom_warnings(quarkloom_${name}_headers)
endfunction()

# One static library, quarkloom::<folder>, from the sources under src/<folder>.
#   USES       the folders whose headers it may include, which must have been declared
#   COLD       little time is spent in it, so it is optimised less and compiles faster
#   OWN_FLAGS  it cannot share the precompiled headers
function(quarkloom_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "COLD;OWN_FLAGS" "" "USES;EXCLUDE;PUBLIC;PRIVATE")
  string(REPLACE / _ name ${folder})
  set(target quarkloom_${name})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.?pp)
  set(sources ${files})
  list(TRANSFORM arg_EXCLUDE PREPEND ${folder}/)
  list(REMOVE_ITEM sources ${arg_EXCLUDE})
  add_library(${target} STATIC ${sources})
  add_library(quarkloom::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  quarkloom_warnings(${target})
  if(arg_COLD)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(NOT arg_OWN_FLAGS)
    target_precompile_headers(${target} REUSE_FROM quarkloom_source_headers)
  endif()

  set(allowed ${folder})
  foreach(used IN LISTS arg_USES)
    string(REPLACE / _ used ${used})
    if(NOT TARGET quarkloom_${used})
      message(FATAL_ERROR "${folder} uses ${used}, which is not declared before it.")
    endif()
    target_link_libraries(${target} PUBLIC quarkloom_${used})
    get_target_property(inherited quarkloom_${used} QUARKLOOM_ALLOWED)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES QUARKLOOM_ALLOWED "${allowed}")
  list(JOIN allowed , allowed)
  set(check ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(
    OUTPUT ${name}.checked DEPENDS ${files} ${check} COMMENT "Checking the includes of ${folder}"
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR} -DFOLDER=${folder}
            -DALLOWED=${allowed} -DSTAMP=${name}.checked -P ${check} VERBATIM)
  target_sources(${target} PRIVATE ${name}.checked)
endfunction()

# One GoogleTest program, test_<name>, from the sources under tests/<name>.
function(quarkloom_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  add_executable(test_${name} ${sources})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  quarkloom_warnings(test_${name})
  # Optimising the assertions takes far longer than running them.
  target_compile_options(test_${name} PRIVATE -O0)
  target_precompile_headers(test_${name} REUSE_FROM quarkloom_test_headers)
  # Tests find the program above their own folder and the example decks in their working directory,
  # so that they run from a bundle too.
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()
