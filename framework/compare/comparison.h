/* Two runs, matched piece by piece, with each counter summarised over their repeats. `diff`,
 * `check` and the side-by-side page all start here. docs/ci.md has the rules for matching. */
#ifndef GTALLY_COMPARE_COMPARISON_H
#define GTALLY_COMPARE_COMPARISON_H

#include "compare/statistics.h"
#include "run/rows.h"
#include "util/arena.h"
#include "util/array.h"

/* Indexes for whatever each of the two runs has. */
enum { GTALLY_BASE, GTALLY_NEW, GTALLY_SIDES };

/* The number of events is compared too, as an exact count of this name. */
#define GTALLY_EVENTS_COUNTER "events"

/* One counter of one piece of work, over one run's repeats. */
typedef struct gtally_summary {
    gtally_moments moments; /* means nothing if `missing` is set */
    gtally_missing missing;
    gtally_quality quality;
} gtally_summary;

typedef struct gtally_measure {
    const char *counter;
    const char *unit;
    bool repeatable;
    bool exact; /* repeatable, not estimated, and the same in all repeats of each run */
    gtally_summary sides[GTALLY_SIDES];
} gtally_measure;

/* An adapter's total; a label with all that is inside it; or the work directly under a label that
 * has one pipeline or, lacking one, is of one kind. */
typedef struct gtally_item {
    gtally_grouping level;            /* GTALLY_BY_TOTAL, GTALLY_BY_LABEL or GTALLY_BY_PIPELINE */
    const struct gtally_item *parent; /* NULL for a total */
    /* The one that is all of its work in both runs, so that the two have equal counters; or NULL.
     */
    const struct gtally_item *only_child;
    const char *adapter;
    uint32_t depth;    /* 0 for a total */
    const char *label; /* the path; "" outside all labels */
    /* The adapter's, the label's own, or the pipeline's; for work with none, "(copy)" and so on. */
    const char *name;
    const char *former_name; /* in the base run, if it was another; otherwise NULL */
    /* A pipeline's in each run, by which limits find it too; otherwise NULL. */
    const char *stored_names[GTALLY_SIDES];
    bool present[GTALLY_SIDES];
    bool shader_changed;
    bool adapters_differ;
    gtally_measure *measures;
    uint32_t measure_count;
} gtally_item;

/* Starts zeroed. Its text may point into the runs, which must outlive it. */
typedef struct gtally_comparison {
    gtally_run *runs[GTALLY_SIDES];
    uint32_t repeats[GTALLY_SIDES]; /* that were used */
    uint32_t adapter_count;
    GTALLY_ARRAY(gtally_item *) items;   /* as a tree: each is followed by all that is inside it */
    GTALLY_ARRAY(const char *) cautions; /* how the runs differ besides their work */
    gtally_arena arena;
} gtally_comparison;

/* Scans each run once. Release the comparison even if this fails. */
gtally_status gtally_compare_runs(gtally_run *base, gtally_run *changed,
                                  gtally_comparison *comparison, gtally_error *error);
void gtally_comparison_release(gtally_comparison *comparison);

/* The mean over the repeats. */
gtally_value gtally_summary_value(const gtally_summary *summary);

/* Whether more of this unit means more work: "count" or "bytes". */
bool gtally_unit_counts_work(const char *unit);

/* Whether no work has 0 of it: those, and "ns". */
bool gtally_unit_adds_up(const char *unit);

/* Whether the work can move the counter in either run; and whether both have a value. */
bool gtally_measure_applies(const gtally_measure *measure);
bool gtally_measure_has_both(const gtally_measure *measure);

/* Why a noisy counter's change says nothing about the work, as a phrase; NULL if it does. */
const char *gtally_why_incomparable(const gtally_item *item, const gtally_measure *measure);

/* New less base, or else the new value itself; neither may be missing. `base_weight` is as for
 * gtally_estimate_change. */
gtally_estimate gtally_estimate_measure(gtally_family *family, const gtally_measure *measure,
                                        bool of_change, double base_weight);

#endif
