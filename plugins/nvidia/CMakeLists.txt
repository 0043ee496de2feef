# What both plugins use.
file(GLOB shared_sources CONFIGURE_DEPENDS metrics/*.c vendor/*.c)
add_library(nvidia_shared STATIC ${shared_sources} shader/architectures.c)
target_include_directories(nvidia_shared PUBLIC .)
target_link_libraries(nvidia_shared PUBLIC gtally_abi m Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *.c sampling/*.c shader/*.c)
list(FILTER sources EXCLUDE REGEX "/shader/architectures.c$")
gtally_add_plugin(nvidia SOURCES ${sources})
target_link_libraries(plugin-nvidia PRIVATE nvidia_shared)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cuda/*.c)
gtally_add_plugin(cuda SOURCES ${sources} EXPORTS InitializeInjection InitializeInjectionNvtx2)
# Only the demangler is taken from that archive. A libstdc++.so that came into a program with us
# could take the place of a newer one of its own.
target_link_libraries(plugin-cuda PRIVATE nvidia_shared supc++)
