gtally_add_plugin(toy SOURCES toy_plugin.c OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/toy-plugin)

add_library(test_toy STATIC toy.c)
target_link_libraries(test_toy PUBLIC gtally_core test_support)
add_dependencies(test_toy plugin-toy plugin-vulkan)

gtally_add_suite(core
  SOURCES suite.c plugins.c adapters.c catalog.c formulas.c ini.c shipped_sets.c text.c
  LIBRARIES test_toy gtally_records)
