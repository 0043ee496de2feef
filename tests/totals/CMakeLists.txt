gtally_add_suite(totals SOURCES suite.c ../telemetry/cards.c LIBRARIES test_simulated)
add_dependencies(test-totals known-work plugin-metronome stand-in-nvml stand-in-cuda fake-amdgpu)
