file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_core STATIC ${sources})
target_include_directories(gtally_core SYSTEM PUBLIC ${UTHASH_INCLUDE_DIR})
target_link_libraries(gtally_core
  PUBLIC gtally_headers ${JANSSON_ARCHIVE} Threads::Threads m
  PRIVATE ${INIH_ARCHIVE} ${CMAKE_DL_LIBS})
gtally_publish(gtally_core)

# Debian compiles jansson's archive for programs, so a shared object cannot link its one mention of
# `stdin`. That is only compared, in json_loadf, which we never call: any local word will do for it.
set(is_shared $<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>)
target_link_options(gtally_core INTERFACE
  $<${is_shared}:LINKER:--wrap=stdin> $<${is_shared}:LINKER:--defsym=__wrap_stdin=__dso_handle>)
