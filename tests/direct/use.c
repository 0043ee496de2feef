#include "direct/use.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static test_output printed;

const radv_chip *use_direct(int chip)
{
    setenv("GPUTALLY_AMD_ROUTE", "direct", 1);
    setenv("GTALLY_STAND_IN_LOG", "log", 1);
    return use_chip(chip);
}

json_t *stat_rows(const char *format, ...)
{
    char *options;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&options, format, arguments);
    va_end(arguments);
    ck_assert_int_gt(length, 0);
    printed =
        test_run_ok("rm -f log; with-radv gputally stat --format json -o rows.json %s", options);
    free(options);
    return test_parse_rows(test_read_file("rows.json"));
}

const char *stat_messages(void)
{
    return printed.err;
}

long printed_number(const char *command)
{
    return strtol(test_run("%s", command).out, NULL, 10);
}
