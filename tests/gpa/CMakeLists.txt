add_library(test_gpa_client STATIC client.c)
target_link_libraries(test_gpa_client PUBLIC test_amd work_vulkan ${CMAKE_DL_LIBS})
add_dependencies(test_gpa_client GPUPerfAPIVK plugin-vulkan amd-plugins)

gtally_add_suite(gpa-behaviour SOURCES behaviour.c LIBRARIES test_gpa_client)
gtally_add_suite(gpa SOURCES suite.c interface.c amd.c traces.c other_drivers.c loading.c
  LIBRARIES test_gpa_client test_host gputally)

gtally_add_suite(gpa-limits SOURCES limits.c ../telemetry/cards.c LIBRARIES test_amd)

gtally_add_suite(gpa-renderdoc SOURCES renderdoc/suite.c LIBRARIES test_gpa_client)
find_path(RENDERDOC_INCLUDE_DIR renderdoc_app.h)
if(RENDERDOC_INCLUDE_DIR)
  add_executable(captured-work renderdoc/captured_work.c)
  target_include_directories(captured-work SYSTEM PRIVATE ${RENDERDOC_INCLUDE_DIR})
  target_link_libraries(captured-work PRIVATE work_vulkan ${CMAKE_DL_LIBS})
  add_dependencies(test-gpa-renderdoc captured-work)
endif()
