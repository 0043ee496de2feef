cmake_minimum_required(VERSION 3.25)
project(gputally VERSION 0.1.0 LANGUAGES C)

option(GTALLY_BUILD_TESTS "Build the test suites and benchmarks" OFF)
option(GTALLY_WERROR "Treat warnings as errors" OFF)
set(GTALLY_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE GTALLY_VERSION_TEXT="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wvla $<$<BOOL:${GTALLY_WERROR}>:-Werror>)
if(GTALLY_SANITIZE)
  set(sanitize_option -fsanitize=${GTALLY_SANITIZE})
  add_compile_options(${sanitize_option} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
  add_link_options(${sanitize_option})
endif()

# The build tree has the layout of an installation, so everything finds its parts in the same way
# in both: relative to its own file.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(abi)
add_subdirectory(framework)
gtally_add_subdirectories(plugins)
add_subdirectory(config)
add_subdirectory(workloads)
include(cmake/32-bit.cmake)

if(GTALLY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
