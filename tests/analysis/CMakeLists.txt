gtally_add_suite(captures SOURCES captures.c bad_captures.c support.c ../programs/display.c)
