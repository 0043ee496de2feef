gtally_add_suite(check SOURCES suite.c statistics.c matching.c verdicts.c limits.c recorded.c
  LIBRARIES test_made_run gtally_report)
