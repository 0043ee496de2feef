# An archive, so that the command runs wherever it is copied.
find_library(SQLITE_ARCHIVE libsqlite3.a REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_run STATIC ${sources})
target_link_libraries(gtally_run PUBLIC gtally_records ${SQLITE_ARCHIVE} PRIVATE m Threads::Threads ${CMAKE_DL_LIBS})
gtally_publish(gtally_run)
