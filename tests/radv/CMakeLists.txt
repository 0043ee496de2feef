configure_file(with-radv.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-radv COPYONLY)

add_executable(try-lists try_lists.c)
target_link_libraries(try-lists PRIVATE PkgConfig::VULKAN_LOADER)

pkg_check_modules(AMDGPU REQUIRED IMPORTED_TARGET libdrm_amdgpu)
add_executable(run-packets run_packets.c)
target_link_libraries(run-packets PRIVATE PkgConfig::AMDGPU)

add_library(test_radv STATIC chips.c)
target_link_libraries(test_radv PUBLIC test_amd)

gtally_add_suite(stand-in SOURCES stand_in.c LIBRARIES test_radv)
gtally_add_suite(radv-faults SOURCES faults.c LIBRARIES test_radv amd-common)
gtally_add_suite(radv SOURCES suite.c LIBRARIES test_radv)
gtally_add_suite(radv-values SOURCES values.c LIBRARIES test_radv)
gtally_add_suite(radv-safety SOURCES safety.c LIBRARIES test_radv)
# RADV names a capture in /tmp after the program and the second.
set_tests_properties(radv radv-values PROPERTIES RESOURCE_LOCK radv-captures)
