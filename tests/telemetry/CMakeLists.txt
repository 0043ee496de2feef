pkg_check_modules(LIBDRM REQUIRED libdrm)

gtally_add_preloaded(fake-amdgpu fake_amdgpu.c)
target_include_directories(fake-amdgpu SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
configure_file(with-cards.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-cards COPYONLY)

gtally_add_suite(amd-telemetry
  SOURCES amd_suite.c cards.c captures.c faults.c busy_blocks.c processes.c clocks.c recording.c
  LIBRARIES test_simulated)
gtally_add_suite(monitor
  SOURCES monitor_suite.c cards.c formats.c serving.c LIBRARIES test_simulated)

set(plugin ${PROJECT_SOURCE_DIR}/plugins/amd/telemetry)
gtally_add_suite(gpu-metrics
  SOURCES gpu_metrics_suite.c ${plugin}/probes/gpu_metrics.c ${plugin}/card.c LIBRARIES gtally_abi)
target_include_directories(test-gpu-metrics PRIVATE ${plugin})
