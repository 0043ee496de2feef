find_package(PNG REQUIRED)
find_file(VULKAN_REGISTRY vk.xml PATHS ${VULKAN_INCLUDE_DIR}/../share/vulkan/registry REQUIRED)

# A row of formats.def for each format in the registry: its name, and its texel block's size.
file(STRINGS ${VULKAN_REGISTRY} formats REGEX "<format name=")
foreach(format IN LISTS formats)
  string(REGEX REPLACE ".*name=\"VK_FORMAT_([^\"]*)\".*blockSize=\"([0-9]*)\".*" "\\1, \\2" row "${format}")
  if(format MATCHES "blockExtent=\"([0-9]+),([0-9]+)")
    string(APPEND rows "FORMAT(${row}, ${CMAKE_MATCH_1}, ${CMAKE_MATCH_2})\n")
  else()
    string(APPEND rows "FORMAT(${row}, 1, 1)\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT formats.def CONTENT "${rows}")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_inspect STATIC ${sources})
target_include_directories(gtally_inspect SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gtally_inspect PUBLIC gtally_launch gtally_shader PRIVATE gtally_registry PNG::PNG)
