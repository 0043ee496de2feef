/* BASE NEW: the two runs that `diff` and `check` compare. */
#ifndef GTALLY_CLI_COMMON_RUN_PAIR_H
#define GTALLY_CLI_COMMON_RUN_PAIR_H

#include "cli/common/selection.h"
#include "compare/comparison.h"

/* Starts zeroed. Close it even after a failure. */
typedef struct gtally_run_pair {
    const char *paths[GTALLY_SIDES];
    gtally_selection selection;
    gtally_frame_range frames;
    const char *frames_text; /* as it was given, or NULL */
    gtally_run *runs[GTALLY_SIDES];
} gtally_run_pair;

/* The two arguments, --frames, -c, -s and -f. Its input is a gtally_run_pair. */
extern const struct argp gtally_run_pair_argp;

/* Refuses an output that cannot be written, or is one of the inputs. Returns an exit status. */
int gtally_run_pair_check_output(const gtally_run_pair *pair, const char *path);

/* Opens both, with the selection's counters. */
gtally_status gtally_run_pair_open(gtally_run_pair *pair, gtally_error *error);

/* Those of --frames, or NULL. */
const gtally_frame_range *gtally_run_pair_frames(const gtally_run_pair *pair);

/* For the formats that have no place for them. */
void gtally_say_cautions(const gtally_comparison *comparison);

void gtally_run_pair_close(gtally_run_pair *pair);

#endif
