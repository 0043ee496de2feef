/* What `gputally diff` prints. */
#ifndef GTALLY_REPORT_COMPARE_PRINT_H
#define GTALLY_REPORT_COMPARE_PRINT_H

#include "compare/differences.h"
#include "print/printer.h"

typedef struct gtally_diff_params {
    gtally_format format;
    gtally_grouping level; /* the default: all three */
    /* Otherwise a table leaves out what is the same, and a label that has only one thing in it. */
    bool all;
} gtally_diff_params;

gtally_status gtally_print_differences(const gtally_comparison *comparison,
                                       const gtally_diff_params *params, FILE *out,
                                       gtally_error *error);

#endif
