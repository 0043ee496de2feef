/* A run's counters, added up by frame, label, pipeline and so on. */
#ifndef GTALLY_RUN_ROWS_H
#define GTALLY_RUN_ROWS_H

#include "run/frame_range.h"
#include "run/label_folding.h"
#include "run/run.h"

typedef enum gtally_grouping {
    GTALLY_BY_DEFAULT = 0, /* by pipeline if the run was sampled by event; else as it was sampled */
    GTALLY_BY_TOTAL,
    GTALLY_BY_FRAME,
    GTALLY_BY_LABEL,
    GTALLY_BY_PIPELINE,
    GTALLY_BY_SUBMIT,
    GTALLY_BY_EVENT,
    /* Only levels of a comparison. zone_rows.h gives their rows. */
    GTALLY_BY_GPU_ZONE,
    GTALLY_BY_CPU_ZONE,
    GTALLY_BY_ZONE /* either of those two */
} gtally_grouping;

static inline bool gtally_is_zone_level(gtally_grouping level)
{
    return level >= GTALLY_BY_GPU_ZONE;
}

/* A bit for each level that it stands for. */
static inline uint32_t gtally_level_bits(gtally_grouping level)
{
    return level == GTALLY_BY_ZONE ? 1U << GTALLY_BY_GPU_ZONE | 1U << GTALLY_BY_CPU_ZONE
                                   : 1U << level;
}

/* The level of a comparison that has this name in any letter case, or GTALLY_BY_DEFAULT. */
gtally_grouping gtally_level_named(const char *name);
#define GTALLY_LEVEL_NAMES "total, label, pipeline, zone, gpu_zone or cpu_zone"

/* An error quotes `text` and lists the groupings. */
gtally_status gtally_parse_grouping(const char *text, gtally_grouping *by, gtally_error *error);
const char *gtally_grouping_name(gtally_grouping by);

/* Replaces GTALLY_BY_DEFAULT, and fails if `*by` is finer than `sampling`. */
gtally_status gtally_resolve_grouping(gtally_sampling sampling, gtally_grouping *by,
                                      gtally_error *error);

/* What a piece of work is, and where it ran. */
typedef struct gtally_work {
    uint32_t plan; /* for gtally_run_plan: its adapter and counters */
    uint32_t process;
    uint32_t device;
    uint32_t queue;
    uint64_t submit;
    uint64_t frame;
    uint32_t position; /* of its first event within the submit */
    uint64_t event;    /* the number of its first event */
    uint64_t events;
    uint32_t label;
    uint32_t pipeline;
    const char *kind; /* both "" for several */
    const char *command;
    uint64_t start_ns; /* both 0 when there is no clock */
    uint64_t end_ns;
    bool first_use; /* of its pipeline, so its time may include compiling it */
} gtally_work;

/* The kinds of two rows by label or pipeline that are neither. Compare the pointers. */
extern const char gtally_kind_compiling[]; /* the driver's, at first uses; it has no events */
extern const char gtally_kind_rest[];      /* all that a query's `top` left out */

/* A margin below this share of its time does not make that time an estimate. */
#define GTALLY_NEGLIGIBLE_MARGIN 0.005

/* Of `work`, a row has `plan`, `events` and what its grouping tells apart. By pipeline, work with
 * none has a row for each `kind`. By label, rows include their children and come parents first;
 * label 0 is the unlabelled work alone. Both end with the rest and with compiling, if any. */
typedef struct gtally_row {
    gtally_work work;
    const gtally_value *values; /* one for each counter of the plan */
    uint64_t calls;             /* by pipeline: its events, but a whole render pass is one */
    gtally_value time_share;    /* by label and pipeline: percent of the adapter's time */
    gtally_value margin_ns;     /* by those and in total: of its time, at about 95 % confidence */
    gtally_value mean_ns;       /* by pipeline: of a call's time */
    gtally_value p95_ns;
    uint32_t hidden_rows; /* those that `top` left out, and for which this one stands */
} gtally_row;

typedef struct gtally_query {
    gtally_grouping by;
    /* Otherwise totals, labels and pipelines are medians over the whole repeats, and finer rows
     * come from the first whole one. */
    bool one_repeat;
    uint32_t repeat;
    /* By label or pipeline: unless 0, only this many of each adapter's costliest have rows, and
     * sibling labels come by cost, not as they first appeared. */
    uint32_t top;
    bool shares_of_medians;              /* in place of the medians of the shares */
    const gtally_label_folding *folding; /* by label; may be NULL */
} gtally_query;

/* `row` lasts only for the call. A failure ends the query, which returns it. */
typedef gtally_status (*gtally_row_visitor)(void *user_data, const gtally_row *row,
                                            gtally_error *error);

/* Memory grows with the number of labels and pipelines, never with the number of events. */
gtally_status gtally_run_rows(gtally_run *run, const gtally_query *query, gtally_row_visitor visit,
                              void *user_data, gtally_error *error);

/* For rows of one repeat that the reader did not choose: notes which, if the run has several. */
gtally_status gtally_run_note_one_repeat(gtally_run *run, uint32_t repeat, gtally_error *error);

/* `level` is GTALLY_BY_TOTAL, GTALLY_BY_LABEL, GTALLY_BY_PIPELINE, or GTALLY_BY_DEFAULT for a
 * pipeline under one label. Otherwise as above. */
typedef gtally_status (*gtally_level_visitor)(void *user_data, gtally_grouping level,
                                              const gtally_row *row, gtally_error *error);

typedef struct gtally_level_query {
    uint32_t repeat;
    gtally_sampling sampling; /* the run's or coarser; a finer level is left out */
    gtally_frame_range frames;
    const gtally_label_folding *folding; /* may be NULL */
} gtally_level_query;

/* One repeat at all levels, from one scan: first each pipeline or kind under each label, in order
 * of first use; then each over all labels; then the labels; then the totals. Compiling is left out
 * at every level: it follows the state of the driver's cache, and not the program. */
gtally_status gtally_run_levels(gtally_run *run, const gtally_level_query *query,
                                gtally_level_visitor visit, void *user_data, gtally_error *error);

#endif
