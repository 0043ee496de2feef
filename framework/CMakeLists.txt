# Each folder is a static library. Includes are written from here: "core/plan/plan_json.h".
add_library(gtally_headers INTERFACE)
target_include_directories(gtally_headers INTERFACE . include)
target_link_libraries(gtally_headers INTERFACE gtally_abi)

# The host library. A folder with a public API adds itself with gtally_publish().
add_library(gputally SHARED)
set_target_properties(gputally PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(gputally PUBLIC include)
target_link_libraries(gputally PUBLIC gtally_abi)
gtally_limit_exports(gputally ${CMAKE_CURRENT_SOURCE_DIR}/gputally.map)

function(gtally_publish library)
  target_sources(gputally PRIVATE $<TARGET_OBJECTS:${library}>)
  target_link_libraries(gputally PRIVATE ${library})
endfunction()

gtally_add_subdirectories(.)

install(TARGETS gputally DESTINATION lib)
install(DIRECTORY include/gputally DESTINATION include)
