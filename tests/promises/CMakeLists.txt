gtally_add_suite(promises SOURCES promises.c LIBRARIES gtally_abi m)

add_library(plugin-v1 MODULE v1/plugin.c)
target_include_directories(plugin-v1 PRIVATE v1/include)
target_compile_options(plugin-v1 PRIVATE -Wno-unused-parameter)
