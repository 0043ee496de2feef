file(GLOB_RECURSE sources CONFIGURE_DEPENDS driver/*.c traits/*.c)
add_library(simulated-driver MODULE ${sources})
target_include_directories(simulated-driver SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR} ${UTHASH_INCLUDE_DIR})
target_include_directories(simulated-driver PRIVATE ${PROJECT_SOURCE_DIR}/plugins/amd)
target_link_libraries(simulated-driver PRIVATE Threads::Threads)
# Vulkan's chains of structs are walked through VkBaseOutStructure.
target_compile_options(simulated-driver PRIVATE -fno-strict-aliasing)
target_link_options(simulated-driver PRIVATE LINKER:--no-undefined)
set_target_properties(simulated-driver PROPERTIES
  PREFIX "" OUTPUT_NAME driver LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/simulated)
configure_file(manifest.json
  ${PROJECT_BINARY_DIR}/tests/simulated/vulkan/explicit_layer.d/simulated.json COPYONLY)

add_library(test_simulated STATIC use.c)
target_link_libraries(test_simulated PUBLIC test_support)
add_dependencies(test_simulated simulated-driver)

gtally_add_suite(simulated SOURCES driver.c LIBRARIES test_simulated work_vulkan)
