pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# One level below the build tree's root, like bin/, so that they find the plugins and sets.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
include_directories(${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
add_compile_definitions(
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BUILD_DIR="${PROJECT_BINARY_DIR}"
  TEST_SANITIZE="${sanitize_option}")

if(GTALLY_SANITIZE)
  set(test_launcher ${CMAKE_CURRENT_SOURCE_DIR}/support/sanitizers/run.sh ${PROJECT_BINARY_DIR})
endif()

# A check suite: the sources define test_suite(), and support/main.c runs it.
function(gtally_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES} ${PROJECT_SOURCE_DIR}/tests/support/main.c)
  target_link_libraries(test-${name} PRIVATE test_support ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${test_launcher} $<TARGET_FILE:test-${name}>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

# NAME.so, for LD_PRELOAD. Shells get it too, so it is never sanitized.
function(gtally_add_preloaded name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

# Suites find their programs in this folder.
file(CREATE_LINK ../lib/gputally/known-work ${PROJECT_BINARY_DIR}/tests/known-work SYMBOLIC)

gtally_add_subdirectories(.)
