set(folder ${PROJECT_BINARY_DIR}/tests/broken)
gtally_add_plugin(broken SOURCES broken_plugin.c OUTPUT_DIRECTORY ${folder})
target_compile_options(plugin-broken PRIVATE -fno-sanitize=all) # its faults are meant
gtally_add_plugin(broken-range SOURCES broken_range.c OUTPUT_DIRECTORY ${folder}-range)
target_include_directories(plugin-broken-range SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/examples/plugin)
target_compile_options(plugin-broken-range PRIVATE -fno-sanitize=all)

gtally_add_suite(plugin-check SOURCES plugin_check.c)
gtally_add_suite(plugin-survival SOURCES survival.c LIBRARIES gtally_core)
gtally_add_suite(selftest SOURCES selftest.c LIBRARIES test_simulated)

gtally_add_suite(selftest-radv SOURCES selftest_radv.c LIBRARIES test_radv)
foreach(generation gfx103 gfx11)
  set(plugin planted-amd-${generation})
  add_library(${plugin} MODULE planted_faults.c $<TARGET_OBJECTS:plugin-amd-${generation}>)
  target_link_libraries(${plugin} PRIVATE amd-common)
  target_link_options(${plugin} PRIVATE LINKER:--wrap=amd_routes_build_table)
  set_target_properties(${plugin} PROPERTIES PREFIX "" OUTPUT_NAME amd-${generation}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/planted)
endforeach()
set_tests_properties(selftest-radv PROPERTIES RESOURCE_LOCK radv-captures)
