file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_frame STATIC ${sources})
target_include_directories(gtally_frame SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(gtally_frame PUBLIC gtally_run)
gtally_publish(gtally_frame)
# Threads that had zones run our code when they exit, which may be after a dlclose.
target_link_options(gputally PRIVATE LINKER:-z,nodelete)
target_link_options(gputally PRIVATE LINKER:--wrap=getenv) # see sqlite_environment.c
