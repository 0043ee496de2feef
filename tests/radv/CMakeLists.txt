configure_file(with-radv.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-radv COPYONLY)

add_executable(try-lists try_lists.c)
target_link_libraries(try-lists PRIVATE PkgConfig::VULKAN_LOADER)

gtally_add_suite(radv SOURCES suite.c command_dump.c LIBRARIES test_amd)
