gtally_add_plugin(metronome SOURCES metronome.c
  OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/metronome-plugin)

gtally_add_suite(series SOURCES api.c blur.c commands.c pauses.c shares.c suite.c
  LIBRARIES gtally_run test_simulated)
add_dependencies(test-series known-work plugin-metronome)
