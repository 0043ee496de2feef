file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_frame_profiler STATIC ${sources})
target_link_libraries(gtally_frame_profiler PUBLIC gtally_queries gtally_run)
gtally_publish(gtally_frame_profiler)
# Threads that had zones run our code when they exit, which may be after a dlclose.
target_link_options(gputally PRIVATE LINKER:-z,nodelete)
target_link_options(gputally PRIVATE LINKER:--wrap=getenv) # see sqlite_environment.c
