/* Getting the two sides of `gputally compare` ready: their workloads, what is measured and judged,
 * and their runs. */
#ifndef GTALLY_CLI_COMPARE_SIDES_H
#define GTALLY_CLI_COMPARE_SIDES_H

#include "cli/compare_options.h"
#include "util/scratch.h"

/* Starts zeroed, and must not move. Release it even after a failure. */
typedef struct gtally_compare_sides {
    gtally_workload workloads[GTALLY_SIDES];
    char *arguments[GTALLY_SIDES][4];
    gtally_totals totals[GTALLY_SIDES];
    gtally_run_writer *writers[GTALLY_SIDES];
    gtally_scratch scratch;
    gtally_arena arena;
} gtally_compare_sides;

/* Gives the options' test its check and its sides. Returns an exit status, and says why it is not
 * 0. */
int gtally_compare_sides_prepare(gtally_compare_sides *sides, gtally_compare_options *options);
void gtally_compare_sides_release(gtally_compare_sides *sides);

#endif
