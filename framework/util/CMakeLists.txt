file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_util STATIC ${sources})
target_include_directories(gtally_util SYSTEM PUBLIC ${UTHASH_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(gtally_util
  PUBLIC gtally_headers ${JANSSON_ARCHIVE} Threads::Threads m ${CMAKE_DL_LIBS})

# Debian compiles jansson's archive for programs, so a shared object cannot link its one mention of
# `stdin`. That is only compared, in json_loadf, which we never call: any local word will do for it.
set(is_shared $<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>)
target_link_options(gtally_util INTERFACE
  $<${is_shared}:LINKER:--wrap=stdin> $<${is_shared}:LINKER:--defsym=__wrap_stdin=__dso_handle>)
