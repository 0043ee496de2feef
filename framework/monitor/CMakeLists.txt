# Archives, so that a machine that never serves metrics needs no libevent.
find_library(EVENT_EXTRA_ARCHIVE libevent_extra.a REQUIRED)
find_library(EVENT_CORE_ARCHIVE libevent_core.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_monitor STATIC ${sources})
target_link_libraries(gtally_monitor
  PUBLIC gtally_print gtally_records PRIVATE ${EVENT_EXTRA_ARCHIVE} ${EVENT_CORE_ARCHIVE})
