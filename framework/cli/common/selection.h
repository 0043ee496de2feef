/* -c, -s and -f: which counters a command is about. */
#ifndef GTALLY_CLI_COMMON_SELECTION_H
#define GTALLY_CLI_COMMON_SELECTION_H

#include "run/run.h"
#include "util/array.h"

#include <argp.h>
#include <gputally/plan.h>

typedef struct gtally_selection {
    char *counters; /* every -c, joined by commas; NULL if there was none */
    char *sets;     /* likewise for -s */
    GTALLY_ARRAY(const char *) files;
    uint32_t plan_flags;
    uint32_t pass_size;
    const char *default_set; /* of gtally_planning_argp; NULL for the layer's */
    bool is_default;         /* that set was taken, for want of -c and -s */
} gtally_selection;

/* The input of each is a gtally_selection. */
extern const struct argp gtally_files_argp;     /* -f */
extern const struct argp gtally_selection_argp; /* -c, -s and -f */
extern const struct argp gtally_planning_argp;  /* those, --allow-inflated and --pass-size */

/* The shipped definitions and then each -f. The caller destroys them. */
gtally_status gtally_selection_load(const gtally_selection *selection,
                                    gtally_definitions **definitions, gtally_error *error);

/* Refuses an output that cannot be written, or is one of the files. Returns an exit status. */
int gtally_selection_check_output(const gtally_selection *selection, const char *path);

/* Points into the selection. */
gtally_plan_params gtally_selection_params(const gtally_selection *selection);

/* Gives a run these counters. With neither -c nor -s it keeps those that were recorded. */
gtally_status gtally_selection_apply(const gtally_selection *selection, gtally_run *run,
                                     gtally_error *error);

void gtally_selection_release(gtally_selection *selection);

#endif
