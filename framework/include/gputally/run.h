/* Reading a run file: its rows and its time series. docs/c-api.md is the guide.
 *
 *     open, (reselect), rows or points..., close
 *
 * It needs no context, plugin or GPU. All text is valid UTF-8, but may hold control characters. */
#ifndef GPUTALLY_RUN_H
#define GPUTALLY_RUN_H

#include <gputally/plan.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_run gtally_run;

/* `path` is a run file, which is never written to, or a folder of records. GTALLY_ERROR_IO if it
 * cannot be read, and GTALLY_ERROR_INPUT if it is no run or is damaged. */
GTALLY_EXPORT gtally_status gtally_run_open(const char *path, gtally_run **run,
                                            gtally_error *error);
GTALLY_EXPORT void gtally_run_close(gtally_run *run);

/* Non-zero if nothing was lost, failed or interrupted. */
GTALLY_EXPORT int gtally_run_is_complete(const gtally_run *run);
GTALLY_EXPORT uint32_t gtally_run_repeat_count(const gtally_run *run);

/* What its reader must be told; NULL past the last. Reading rows may add more, so ask afterwards.
 * Results live as long as the run. */
GTALLY_EXPORT const char *gtally_run_warning(const gtally_run *run, uint32_t index);

/* Replaces the run's counters with those that `params` selects from its own, its raw events and
 * `definitions`, which may be NULL. One whose inputs were not collected is missing as not sampled.
 */
GTALLY_EXPORT gtally_status gtally_run_reselect(gtally_run *run,
                                                const gtally_definitions *definitions,
                                                const gtally_plan_params *params,
                                                gtally_error *error);

typedef uint32_t gtally_rows_by;
enum {
    /* By pipeline, or as finely as the run allows; by zone if it has nothing else. */
    GTALLY_ROWS_BY_DEFAULT = 0,
    GTALLY_ROWS_BY_TOTAL = 1,
    GTALLY_ROWS_BY_FRAME = 2,
    GTALLY_ROWS_BY_LABEL = 3,
    GTALLY_ROWS_BY_PIPELINE = 4,
    GTALLY_ROWS_BY_SUBMIT = 5,
    GTALLY_ROWS_BY_EVENT = 6,
    GTALLY_ROWS_BY_ZONE = 7
};

enum {
    /* Otherwise totals, labels and pipelines are medians over the whole repeats, and all else comes
     * from the first whole one. */
    GTALLY_READ_ONE_REPEAT = 1 << 0
};

typedef struct gtally_reading_params {
    uint32_t struct_size;
    uint32_t flags;
    uint32_t repeat;   /* from 0, with that flag */
    gtally_rows_by by; /* for rows */
    uint64_t step_ns;  /* for points: neighbours are combined until they cover this */
} gtally_reading_params;

/* What a grouping does not tell apart is 0 or "". A label or a zone includes all that is inside it,
 * and comes before that. */
typedef struct gtally_run_row {
    uint32_t struct_size;
    uint32_t is_cpu_zone;
    const gtally_plan *plan;    /* the adapter and the counters; NULL for a zone that has none */
    const gtally_value *values; /* one for each of those */
    gtally_value zone_time_ns;
    uint64_t count;       /* of its events, or of a zone's calls */
    const char *label;    /* the path of a label or a zone, joined by '/' */
    const char *pipeline; /* its name */
    const char *kind;     /* "draw", "copy", ...; "compiling" for a CPU driver's own row */
    uint64_t frame;
    uint64_t submit;
    uint64_t event;    /* the number of its first */
    uint64_t start_ns; /* by frame, submit and event: on CLOCK_MONOTONIC; both 0 with no clock */
    uint64_t end_ns;
    uint32_t process;
    uint32_t device;
    uint32_t queue;
} gtally_run_row;

/* One interval of a device-wide sampler, on the rows' clock. */
typedef struct gtally_run_point {
    uint32_t struct_size;
    uint32_t series; /* from 0: one for each sampler in each pass */
    const gtally_plan *plan;
    const gtally_value *values; /* one for each counter; missing for those of other samplers */
    uint64_t start_ns;
    uint64_t end_ns;
    uint32_t pass; /* each is another run of the program, at another time */
} gtally_run_point;

/* What a callback is given lasts only for the call, in which it must leave the run alone. Any
 * status but GTALLY_OK ends the reading, which returns it. */
typedef gtally_status (*gtally_row_callback)(void *user_data, const gtally_run_row *row);
typedef gtally_status (*gtally_point_callback)(void *user_data, const gtally_run_point *point);

/* The rows of `gputally report`. Memory does not grow with the number of events. A grouping that is
 * finer than the run's samples is GTALLY_ERROR_INPUT. */
GTALLY_EXPORT gtally_status gtally_run_read_rows(gtally_run *run,
                                                 const gtally_reading_params *params,
                                                 gtally_row_callback callback, void *user_data,
                                                 gtally_error *error);

/* Series by series, each in order of time. */
GTALLY_EXPORT gtally_status gtally_run_read_points(gtally_run *run,
                                                   const gtally_reading_params *params,
                                                   gtally_point_callback callback, void *user_data,
                                                   gtally_error *error);

GTALLY_END_DECLS

#endif
