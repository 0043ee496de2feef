pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
pkg_check_modules(VULKAN_LOADER REQUIRED IMPORTED_TARGET vulkan)
find_program(GLSLANG glslangValidator REQUIRED)

# One level below the build tree's root, like bin/, so that they find the plugins and sets.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_compile_definitions(
  TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TEST_BUILD_DIR="${PROJECT_BINARY_DIR}")

# A check suite: the sources define test_suite(), and support/main.c runs it.
function(gtally_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES} ${PROJECT_SOURCE_DIR}/tests/support/main.c)
  target_link_libraries(test-${name} PRIVATE test_support ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

# Compiles GLSL files into headers that `target` can include: a.comp gives a.comp.h, which defines
# the array a_comp.
function(gtally_embed_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders)
  file(MAKE_DIRECTORY ${folder})
  foreach(shader IN LISTS ARGN)
    get_filename_component(name ${shader} NAME)
    get_filename_component(source ${shader} ABSOLUTE)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    add_custom_command(OUTPUT ${folder}/${name}.h DEPENDS ${source} VERBATIM
      COMMAND ${GLSLANG} --quiet -V --vn ${symbol} -o ${folder}/${name}.h ${source})
    target_sources(${target} PRIVATE ${folder}/${name}.h)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

gtally_add_subdirectories(.)
