foreach(name mock twin)
  gtally_add_plugin(${name} SOURCES mock.c EXPORTS mock_step
    OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock-plugins)
  string(TOUPPER ${name} api)
  target_compile_definitions(plugin-${name} PRIVATE MOCK_NAME="${name}" MOCK_API="${api}")
endforeach()

add_executable(mock-work mock_work.c)
target_link_libraries(mock-work PRIVATE gtally_abi PkgConfig::VULKAN_LOADER Threads::Threads ${CMAKE_DL_LIBS})

gtally_add_suite(events
  SOURCES conformance.c device_wide.c endings.c names.c plans.c reporting.c suite.c windows.c)
add_dependencies(test-events mock-work plugin-mock plugin-twin plugin-metronome)
