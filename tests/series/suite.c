#include "series/cases.h"
#include "support/drivers.h"
#include "support/shell.h"

#include <stdio.h>
#include <stdlib.h>

void use_metronome(void)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/metronome-plugin", test_build_dir());
    setenv("GPUTALLY_PLUGIN_PATH", path, 1);
    test_use_driver(0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("series");
    add_share_tests(suite);
    add_blur_tests(suite);
    add_command_tests(suite);
    add_api_tests(suite);
    if (!test_on_gpu())
        add_pause_tests(suite);
    return suite;
}
