add_library(test_amd STATIC reference.c)
target_link_libraries(test_amd PUBLIC test_simulated)

gtally_add_suite(amd-values SOURCES values.c LIBRARIES test_amd)
gtally_add_suite(amd-passes SOURCES passes.c pass_rules.c LIBRARIES test_amd gputally)
gtally_add_suite(amd-routes SOURCES cases.c catalog.c gpa.c traces.c captures.c rgp.c
  LIBRARIES test_amd amd-common gputally)
