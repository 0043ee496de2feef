gtally_add_suite(programs SOURCES programs.c display.c)
