file(GLOB sources CONFIGURE_DEPENDS *.c api/*.c)
add_library(gtally_remote STATIC ${sources})
target_link_libraries(gtally_remote PUBLIC gtally_launch)
gtally_publish(gtally_remote)

# The far end, which only the command has.
file(GLOB sources CONFIGURE_DEPENDS agent/*.c)
add_library(gtally_agent STATIC ${sources})
target_link_libraries(gtally_agent PUBLIC gtally_remote)
