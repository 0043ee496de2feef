add_library(gtally_abi INTERFACE)
target_include_directories(gtally_abi INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(gtally_abi SYSTEM INTERFACE ${VULKAN_INCLUDE_DIR})

install(DIRECTORY gputally DESTINATION include)
