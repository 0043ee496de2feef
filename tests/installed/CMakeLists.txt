gtally_add_suite(packages SOURCES packages.c)
gtally_add_suite(installed SOURCES installed.c)

# The suite builds the example against an installation. This holds it to our warnings too.
add_library(example-plugin OBJECT ${PROJECT_SOURCE_DIR}/examples/plugin/host_cpu.c
  ${PROJECT_SOURCE_DIR}/examples/plugin/primitives.c)
target_link_libraries(example-plugin PRIVATE gtally_abi)
target_compile_options(example-plugin PRIVATE -Wno-unused-parameter)
