set(folder ${PROJECT_BINARY_DIR}/tests/broken)
gtally_add_plugin(broken SOURCES broken_plugin.c OUTPUT_DIRECTORY ${folder})
target_compile_options(plugin-broken PRIVATE -fno-sanitize=all) # its faults are meant

gtally_add_suite(plugin-check SOURCES plugin_check.c)
gtally_add_suite(selftest SOURCES selftest.c LIBRARIES test_simulated)
