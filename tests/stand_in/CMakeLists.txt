pkg_check_modules(LIBDRM REQUIRED libdrm)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB tables CONFIGURE_DEPENDS *.tsv)
gtally_add_preloaded(stand-in-gpu ${sources})
amd_embed_tables(stand-in-gpu ${tables})
set_target_properties(stand-in-gpu PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(stand-in-gpu SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
target_link_libraries(stand-in-gpu PRIVATE Threads::Threads)
