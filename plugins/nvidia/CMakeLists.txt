file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
gtally_add_plugin(nvidia SOURCES ${sources})
target_include_directories(plugin-nvidia PRIVATE .)
target_link_libraries(plugin-nvidia PRIVATE m Threads::Threads ${CMAKE_DL_LIBS})
