/* The arguments of `gputally compare`. */
#ifndef GTALLY_CLI_COMPARE_OPTIONS_H
#define GTALLY_CLI_COMPARE_OPTIONS_H

#include "cli/common/measuring.h"
#include "cli/common/verdict.h"
#include "sequential/sequential_test.h"

typedef struct gtally_compare_options {
    const char *commands[GTALLY_SIDES];
    gtally_measuring measuring; /* its workload has only the options that both sides share */
    gtally_verdict_request verdict;
    gtally_sequential_test test;
    const char *kept_folder;
    bool shows_output;
} gtally_compare_options;

/* Starts from the defaults. */
void gtally_parse_compare_options(int argc, char **argv, gtally_compare_options *options);

#endif
