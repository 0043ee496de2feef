gtally_add_suite(report SOURCES formats.c LIBRARIES test_made_run csv)
gtally_add_suite(report-rows SOURCES rows.c LIBRARIES test_made_run gtally_layer_common)
gtally_add_suite(report-logs SOURCES logs.c LIBRARIES test_made_run)
