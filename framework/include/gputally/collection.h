/* What an analysis collects: timing and counters for each event, over as many runs as they need. */
#ifndef GPUTALLY_COLLECTION_H
#define GPUTALLY_COLLECTION_H

#include <gputally/analysis.h>
#include <gputally/catalog.h>

GTALLY_BEGIN_DECLS

/* It holds all that it needs, so it may outlive its analysis. Any threads may read it. */
typedef struct gtally_collection gtally_collection;

enum { GTALLY_COLLECT_TIMING = 1 << 0 };

/* With neither counters nor sets, timing is collected. Text is as for the command's options. */
typedef struct gtally_collect_params {
    uint32_t struct_size;
    uint32_t flags;
    const char *counters;     /* names and patterns, separated by commas */
    const char *sets;         /* likewise */
    const char *const *files; /* INI files on this machine, NULL-terminated; may be NULL */
    const char *frames;       /* "5", "5-9" or "5-"; NULL: all */
    uint64_t interval_ns;     /* of device-wide samplers; 0: their own defaults */
    const char *run_path;     /* where to keep the run file too; may be NULL */
} gtally_collect_params;

/* A long call. GTALLY_ERROR_INPUT for what cannot be asked, GTALLY_ERROR_NOT_FOUND if the program
 * or the replayer is missing, and GTALLY_ERROR_DRIVER if either failed or hung. Any other
 * failure has its own status, such as GTALLY_ERROR_IO for a full disk. */
GTALLY_EXPORT gtally_status gtally_analysis_collect(gtally_analysis *analysis,
                                                    const gtally_collect_params *params,
                                                    gtally_collection **collection,
                                                    gtally_error *error);
GTALLY_EXPORT void gtally_collection_destroy(gtally_collection *collection);

/* In nanoseconds. Starts count from that of the collection's first event. */
typedef struct gtally_event_timing {
    gtally_value top_start;    /* it enters the pipe */
    gtally_value top_duration; /* from then to its completion, so neighbours overlap */
    gtally_value end_start;    /* the work before it completes */
    gtally_value end_duration; /* from then to its own completion, so these add up */
} gtally_event_timing;

typedef struct gtally_collected_event {
    uint32_t struct_size;
    uint32_t process;
    uint32_t device;
    uint32_t queue;
    uint64_t submit;
    uint64_t position; /* within the submit */
    uint64_t frame;
    const char *kind;     /* "draw", "dispatch", "copy", ... */
    const char *command;  /* "vkCmdDrawIndexed", ... */
    const char *label;    /* the path, joined by '/'; "" outside all labels */
    const char *pipeline; /* its name; "" if there is none */
    gtally_event_timing timing;
    const gtally_value *values; /* one for each counter of the collection */
} gtally_collected_event;

/* Times count from the start of the collection's first event. A later pass is a later run, so its
 * points lie after all of the events. */
typedef struct gtally_collected_point {
    double start_ns;
    double end_ns;
    gtally_value value;
} gtally_collected_point;

/* A counter over time, from a device-wide sampler: occupancy, a clock, a high-frequency counter. */
typedef struct gtally_collected_series {
    uint32_t struct_size;
    uint32_t pass; /* which run of the workload gave it */
    /* NULL if there are points. Otherwise why this adapter cannot follow the counter over time. */
    const char *problem;
    const gtally_collected_point *points;
    uint64_t point_count;
} gtally_collected_series;

/* Results live as long as the collection, and are NULL past the last. An event's index is its
 * number. A counter that the adapter lacks has a `problem`, and its values are missing. */
GTALLY_EXPORT const gtally_collected_event *
gtally_collection_event(const gtally_collection *collection, uint64_t index);
GTALLY_EXPORT const gtally_counter *gtally_collection_counter(const gtally_collection *collection,
                                                              uint32_t index);
/* There is one for each counter, in the same order. */
GTALLY_EXPORT const gtally_collected_series *
gtally_collection_series(const gtally_collection *collection, uint32_t counter);
GTALLY_EXPORT const char *gtally_collection_note(const gtally_collection *collection,
                                                 uint32_t index);

GTALLY_END_DECLS

#endif
