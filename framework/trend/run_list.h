/* The paths that a user gives, as runs in the order of their history. */
#ifndef GTALLY_TREND_RUN_LIST_H
#define GTALLY_TREND_RUN_LIST_H

#include "util/arena.h"
#include "util/array.h"

#include <gputally/abi/status.h>

typedef enum gtally_run_order {
    /* But a folder's files go by name if their names differ only in numbers, and else by date. */
    GTALLY_ORDER_GIVEN = 0,
    GTALLY_ORDER_DATE, /* of recording */
    GTALLY_ORDER_NAME  /* with 9 before 10 */
} gtally_run_order;

typedef struct gtally_listed_run {
    const char *path;
    const char *name; /* the part of the path that tells it from the others */
    const char *date; /* only for ordering */
} gtally_listed_run;

/* Starts zeroed. Release it even after a failure. */
typedef struct gtally_run_list {
    GTALLY_ARRAY(gtally_listed_run) runs;
    gtally_arena arena;
} gtally_run_list;

/* A folder stands for its *.gtally files or, having none, for itself. A path that does not exist
 * is an error, as are fewer than two runs. One that is no run is listed all the same. */
gtally_status gtally_list_runs(const char *const *paths, size_t count, gtally_run_order order,
                               gtally_run_list *list, gtally_error *error);
void gtally_run_list_release(gtally_run_list *list);

#endif
