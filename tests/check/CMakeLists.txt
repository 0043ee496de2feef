gtally_add_suite(check SOURCES suite.c statistics.c matching.c verdicts.c limits.c recorded.c
  coverage.c stutter.c planted.c zones.c
  LIBRARIES test_made_run gtally_report)
gtally_add_suite(compare SOURCES compare.c LIBRARIES test_simulated gtally_util)
